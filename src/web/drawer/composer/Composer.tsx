import { clsx } from "clsx";
import { flushSync, useRef, useState } from "preact/compat";
import { keepFocus } from "../../ui/Button.tsx";
import { COMPOSER_ID, sendDraft, stop } from "../actions.ts";
import { isBusy, useDrawer } from "../store.ts";
import { Chips } from "./Chips.tsx";
import { Controls } from "./Controls.tsx";
import { type Completion, useCompletions } from "./completions.ts";

const LIST_ID = "drawer-completions";

export function Composer() {
  const draft = useDrawer((state) => state.draft);
  const refusal = useDrawer((state) => state.refusal);
  const isFenced = useDrawer((state) => state.settings.fence !== null);
  const busy = useDrawer(isBusy);
  const field = useRef<HTMLTextAreaElement>(null);
  /** Null while completions are dismissed. */
  const [caret, setCaret] = useState<number | null>(null);
  const [highlight, setHighlight] = useState(0);
  const completions = useCompletions(caret === null ? "" : draft.slice(0, caret));
  const highlighted = Math.min(highlight, completions.length - 1);

  function write(head: string, tail: string) {
    flushSync(() => useDrawer.setState({ draft: head + tail }));
    field.current?.focus();
    field.current?.setSelectionRange(head.length, head.length);
    setCaret(head.length);
  }

  function pick({ head, isCommand, onPick }: Completion, mayRun: boolean) {
    write(head, draft.slice(caret ?? 0));
    onPick?.();
    if (isCommand && mayRun) void sendDraft();
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    const completion = completions[highlighted];
    if (shiftKey) return undefined;
    if (!completion) return key === "Enter" ? sendDraft : key === "Escape" && busy ? stop : undefined;
    const move = (step: number) => () => setHighlight((highlighted + step + completions.length) % completions.length);
    return {
      ArrowDown: move(1),
      ArrowUp: move(-1),
      Enter: () => pick(completion, true),
      Tab: () => pick(completion, false),
      Escape: () => setCaret(null),
    }[key];
  }

  function onKeyDown(event: KeyboardEvent) {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <div className="relative px-2 pb-2">
      {completions.length > 0 && (
        <div
          id={LIST_ID}
          role="listbox"
          aria-label="Suggestions"
          className="floating absolute inset-x-2 bottom-full z-10 mb-1 max-h-64 overflow-y-auto p-1"
        >
          {completions.map((completion, index) => (
            <button
              key={completion.key}
              id={`${LIST_ID}-${index}`}
              ref={index === highlighted ? (option) => void option?.scrollIntoView({ block: "nearest" }) : undefined}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === highlighted}
              onMouseDown={keepFocus}
              onClick={() => pick(completion, true)}
              className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-left hover:bg-hover aria-selected:bg-hover"
            >
              <span className="max-w-2/3 shrink-0 truncate">{completion.label}</span>
              <span className="flex-1 truncate text-faint text-xs">{completion.detail}</span>
              {completion.badge && <span className="rounded border px-1 text-faint text-xs">{completion.badge}</span>}
            </button>
          ))}
        </div>
      )}
      {refusal && (
        <p role="alert" className="wrap-anywhere px-1 py-1.5 text-danger text-xs">
          {refusal}
        </p>
      )}
      <div
        className={clsx(
          "rounded-lg border bg-surface",
          isFenced ? "border-accent" : "has-[textarea:focus]:border-selected",
        )}
      >
        <Chips onMention={() => write(`${draft}${/\S$/.test(draft) ? " " : ""}@`, "")} />
        <textarea
          id={COMPOSER_ID}
          ref={field}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={completions.length > 0 ? LIST_ID : undefined}
          aria-activedescendant={completions.length > 0 ? `${LIST_ID}-${highlighted}` : undefined}
          placeholder={busy ? "Add to what it is doing…" : "Ask, or type / for commands"}
          rows={2}
          value={draft}
          onChange={({ currentTarget }) => {
            useDrawer.setState({ draft: currentTarget.value, refusal: undefined });
            setCaret(currentTarget.selectionStart);
            setHighlight(0);
          }}
          onClick={() => setCaret(null)}
          onBlur={() => setCaret(null)}
          onKeyDown={onKeyDown}
          className="field-sizing-content block max-h-52 min-h-14 w-full resize-none px-2.5 py-2 outline-none! placeholder:text-faint"
        />
        <Controls />
      </div>
    </div>
  );
}
