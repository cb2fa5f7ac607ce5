import { type ReactNode, useState } from "preact/compat";
import { useConnectionStatus } from "../../connection/transport.ts";
import { Button } from "../../ui/Button.tsx";
import { showFailure } from "../../ui/toast.ts";
import { marksField, marksOf } from "../editor/marks.ts";
import { goToMark } from "../marks/review.ts";
import type { PageEditor } from "../page-editor.ts";
import { type Choice, settleConflicts, sidesOf } from "./settle.ts";
import { useEditorValue } from "./use-editor-value.ts";

const CONTEXT = 80;

interface SideProps {
  title: string;
  words: string;
  around: [before: string, after: string];
  children: ReactNode;
}

function Side({ title, words, around: [before, after], children }: SideProps) {
  return (
    <figure className="flex min-w-48 flex-1 flex-col items-start gap-1.5 rounded-md border bg-surface p-2">
      <figcaption className="font-medium text-muted text-xs">{title}</figcaption>
      <p className="wrap-anywhere max-h-32 w-full flex-1 overflow-y-auto whitespace-pre-wrap text-faint">
        {before}
        <mark className="page-mark-conflict text-ink">{words || <i>(nothing)</i>}</mark>
        {after}
      </p>
      {children}
    </figure>
  );
}

/** Both sides of the page's first conflict, to choose from. It sits below the text, so it moves nothing being typed. */
export default function ConflictPanel({ editor }: { editor: PageEditor }) {
  useEditorValue(editor, ({ view }) => view.state.field(marksField).some(({ conflict }) => conflict) && view.state);
  const [settling, setSettling] = useState<string>();
  const isOnline = useConnectionStatus() === "online";
  const marks = marksOf(editor.view, "conflict");
  const [mark] = marks;
  if (!mark?.conflict) return null;

  const { state } = editor.view;
  const { id } = mark.conflict;
  const { mine, theirs, from, to, stands } = sidesOf(editor, mark, mark.conflict);
  const line = state.doc.lineAt(from);
  const before = state.sliceDoc(Math.max(line.from, from - CONTEXT), from);
  const after = state.sliceDoc(to, Math.min(state.doc.lineAt(to).to, to + CONTEXT));
  const around: SideProps["around"] = stands ? [before, after] : ["", ""];
  const choose = (choice: Choice, ids: string[]) => {
    setSettling(id);
    settleConflicts(editor, ids, choice).catch((error) => {
      setSettling(undefined);
      showFailure(error);
    });
  };
  const button = (choice: Choice, label: string, ids = [id]) => (
    <Button size="sm" disabled={settling === id || state.readOnly || !isOnline} onClick={() => choose(choice, ids)}>
      {label}
    </Button>
  );

  return (
    <section aria-label="Conflict" className="flex shrink-0 flex-col gap-2 border-t bg-panel py-2 pr-16 pl-3">
      <div className="flex flex-wrap items-center gap-2">
        <p role="alert" className="min-w-56 flex-1">
          <b className="font-medium">{marks.length > 1 ? `Conflict, 1 of ${marks.length}.` : "Conflict."}</b>{" "}
          {mark.conflict.over
            ? "Another program saved over your typing."
            : "You and someone else changed the same words."}{" "}
          {!stands && "That place has changed again since, so yours would be added beside it."}
        </p>
        <Button size="sm" variant="ghost" onClick={() => goToMark(editor, mark)}>
          Go to line {line.number}
        </Button>
        {stands && mine && !mine.startsWith(theirs) && button("both", "Keep both")}
        {marks.length > 1 &&
          button(
            "mine",
            "Keep all of mine",
            marks.flatMap(({ conflict }) => conflict?.id ?? []),
          )}
      </div>
      <div className="flex flex-wrap gap-2">
        <Side title="Yours" words={mine} around={around}>
          {button("mine", "Keep mine")}
        </Side>
        <Side title="Theirs, in the file" words={theirs} around={around}>
          {button("theirs", "Keep theirs")}
        </Side>
      </div>
    </section>
  );
}
