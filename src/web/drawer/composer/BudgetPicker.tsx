import { Gauge } from "lucide-react";
import { Popover } from "radix-ui";
import type { Budget } from "../../../model/wire/drawer.ts";
import { Button } from "../../ui/Button.tsx";
import { Field } from "../../ui/form.tsx";
import { Input } from "../../ui/Input.tsx";
import { Tooltip } from "../../ui/Tooltip.tsx";
import { configure, modelOf } from "../actions.ts";
import { useDrawer } from "../store.ts";

const FIELDS: { key: keyof Budget; label: string; min: number; max?: number; step: number | "any" }[] = [
  { key: "dollars", label: "Dollars", min: 0.0001, step: "any" },
  { key: "turns", label: "Turns", min: 1, max: 1000, step: 1 },
];

export function BudgetPicker() {
  const budget = useDrawer((state) => state.settings.budget);
  const isUnpriced = useDrawer((state) => modelOf(state)?.priced === false);
  return (
    <Popover.Root>
      <Tooltip label={`Budget for each message: $${budget.dollars} or ${budget.turns} turns`} side="top">
        <Popover.Trigger asChild>
          <Button variant="ghost" size="sm" icon={Gauge} className="gap-1! px-1.5! font-normal!">
            <span className="sr-only">Budget: </span>
            {isUnpriced ? budget.turns : `$${budget.dollars}`}
          </Button>
        </Popover.Trigger>
      </Tooltip>
      <Popover.Portal>
        <Popover.Content aria-label="Budget" side="top" align="end" sideOffset={6} className="floating z-60 w-64 p-3">
          <p className="font-medium">Budget for each message</p>
          <div className="my-2 grid grid-cols-2 gap-2">
            {FIELDS.map(({ key, label, ...range }) => (
              <Field key={key} label={label}>
                <Input
                  type="number"
                  required
                  defaultValue={budget[key]}
                  className="invalid:border-danger!"
                  onChange={({ target }) =>
                    target.validity.valid && configure({ budget: { ...budget, [key]: target.valueAsNumber } })
                  }
                  {...range}
                />
              </Field>
            ))}
          </div>
          <p className="text-faint text-xs">
            A turn is one request to the model. The agent stops after the turn that reaches either limit.
            {isUnpriced && " This model has no prices, so only turns count."}
          </p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
