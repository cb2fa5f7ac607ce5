import { ArrowUp, Square } from "lucide-react";
import { useMemo } from "react";
import { IconButton } from "../../ui/Button.tsx";
import { QuietSelect } from "../../ui/form.tsx";
import { Tooltip } from "../../ui/Tooltip.tsx";
import { configure, modelIdOf, modelOf, sendDraft, stop } from "../actions.ts";
import { isBusy, useDrawer } from "../store.ts";
import { BudgetPicker } from "./BudgetPicker.tsx";

const MODES = [
  { mode: "build", label: "Build", hint: "The agent may change pages and boards" },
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
      onChange={({ target }) => configure({ model: target.value })}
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
      {!(busy && isEmpty) && (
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
      )}
    </div>
  );
}
