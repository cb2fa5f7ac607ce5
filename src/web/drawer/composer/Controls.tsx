import { ArrowUp, Gauge, Square } from "lucide-react";
import { useMemo, useState } from "preact/compat";
import { Popover } from "radix-ui";
import type { Budget } from "../../../model/wire/drawer.ts";
import { Button, IconButton, Tooltip } from "../../ui/Button.tsx";
import { FailureText, Field, Input, QuietSelect } from "../../ui/form.tsx";
import { configure, modelIdOf, modelOf, sendDraft, stop } from "../actions.ts";
import { isBusy, useDrawer } from "../store.ts";

const FIELDS = [
  { key: "dollars", label: "Dollars", rule: "Dollars must be more than 0.", min: 0.0001, step: "any" },
  { key: "turns", label: "Turns", rule: "Turns must be a whole number from 1 to 1,000.", min: 1, max: 1000, step: 1 },
] as const;

function BudgetPicker() {
  const budget = useDrawer((state) => state.settings.budget);
  const isUnpriced = useDrawer((state) => modelOf(state)?.priced === false);
  /** What has been typed, with null for what is out of range. Half of a number must not bind a run, so it waits. */
  const [typed, setTyped] = useState<{ [Key in keyof Budget]?: number | null }>();
  function close() {
    const { dollars, turns } = typed ?? {};
    if (dollars || turns) configure({ budget: { dollars: dollars ?? budget.dollars, turns: turns ?? budget.turns } });
    setTyped(undefined);
  }
  const faults = FIELDS.filter(({ key }) => typed?.[key] === null);
  return (
    <Popover.Root open={typed !== undefined} onOpenChange={(isOpen) => (isOpen ? setTyped({}) : close())}>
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
            {FIELDS.map(({ key, label, rule, ...range }) => (
              <Field key={key} label={label}>
                <Input
                  type="number"
                  required
                  defaultValue={budget[key]}
                  className="invalid:border-danger!"
                  onChange={({ currentTarget }) =>
                    setTyped({ ...typed, [key]: currentTarget.validity.valid ? currentTarget.valueAsNumber : null })
                  }
                  onKeyDown={(event) => {
                    if (event.key !== "Enter" || faults.length > 0) return;
                    event.preventDefault();
                    close();
                  }}
                  {...range}
                />
              </Field>
            ))}
          </div>
          {faults.map(({ key, rule }) => (
            <FailureText key={key} failure={{ message: `${rule} It stays at ${budget[key]}.` }} />
          ))}
          <p className="text-faint text-xs">
            A turn is one request to the model. The agent stops after the turn that reaches either limit.
            {isUnpriced && " This model has no prices, so only turns count."}
          </p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

const MODES = [
  { mode: "build", label: "Build", hint: "The agent may change pages, boards and the code that you point at" },
  { mode: "plan", label: "Plan", hint: "The agent only reads: every change is refused" },
] as const;

function ModeSwitch() {
  const current = useDrawer((state) => state.settings.mode);
  return (
    <fieldset aria-label="Mode" className="flex shrink-0 rounded-md bg-hover p-0.5">
      {MODES.map(({ mode, label, hint }) => (
        <Tooltip key={mode} label={hint} side="top">
          <button
            type="button"
            aria-pressed={mode === current}
            onClick={() => configure({ mode })}
            className="h-5 rounded px-1.5 text-muted text-xs aria-pressed:bg-surface aria-pressed:font-medium aria-pressed:text-ink"
          >
            {label}
          </button>
        </Tooltip>
      ))}
    </fieldset>
  );
}

function ModelPicker() {
  const models = useDrawer((state) => state.models);
  const id = useDrawer(modelIdOf);
  const isConnected = useDrawer(modelOf) !== undefined;
  const groups = useMemo(() => [...Map.groupBy(models?.models ?? [], ({ provider }) => provider)], [models]);
  return (
    <QuietSelect
      aria-label="Model"
      className="flex-1"
      value={id ?? ""}
      disabled={groups.length === 0}
      onChange={({ currentTarget }) => configure({ model: currentTarget.value })}
    >
      {!isConnected && <option value={id ?? ""}>{!models ? "Model" : id ? `Not connected: ${id}` : "No model"}</option>}
      {groups.map(([provider, offered]) => (
        <optgroup key={provider} label={models?.providers.find((each) => each.id === provider)?.name ?? provider}>
          {offered.map((model) => (
            <option key={model.id} value={model.id}>
              {model.name}
            </option>
          ))}
        </optgroup>
      ))}
    </QuietSelect>
  );
}

export function Controls() {
  const busy = useDrawer(isBusy);
  const isEmpty = useDrawer((state) => state.draft.trim() === "");
  return (
    <div className="flex items-center gap-1 px-2 pb-2">
      <ModeSwitch />
      <ModelPicker />
      <BudgetPicker />
      {busy && (
        <IconButton
          label="Stop"
          shortcut="Esc"
          side="top"
          size="sm"
          icon={Square}
          onClick={stop}
          className="border *:size-2.5 *:fill-current"
        />
      )}
      {/* Always in its place, so that the second half of a double click cannot land on Stop. */}
      <IconButton
        label="Send"
        shortcut="Enter"
        side="top"
        size="sm"
        icon={ArrowUp}
        disabled={isEmpty}
        onClick={sendDraft}
        className="bg-accent! text-on-accent!"
      />
    </div>
  );
}
