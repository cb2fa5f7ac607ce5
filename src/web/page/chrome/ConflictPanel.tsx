import type { ChangeSpec, EditorState } from "@codemirror/state";
import { type ReactNode, useState } from "react";
import { transport, useConnectionStatus } from "../../connection/transport.ts";
import { Button } from "../../ui/Button.tsx";
import { showFailure } from "../../ui/toast.ts";
import { type Mark, marksField, marksOf } from "../editor/marks.ts";
import { goToMark } from "../marks/review.ts";
import { type PageEditor, useEditorValue } from "../page-editor.ts";
import { saveAll } from "../pointers.ts";

const CONTEXT = 60;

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
        <mark className="page-mark-conflict text-ink">{words || <i>(deleted)</i>}</mark>
        {after}
      </p>
      {children}
    </figure>
  );
}

/** Both sides of the page's first conflict, to choose from. It sits below the text, so it moves nothing being typed. */
export function ConflictPanel({ editor }: { editor: PageEditor }) {
  useEditorValue(editor, ({ view }) => view.state.field(marksField).some(({ conflict }) => conflict) && view.state);
  const [settling, setSettling] = useState<string>();
  const isOnline = useConnectionStatus() === "online";
  const marks = marksOf(editor.view, "conflict");
  const [mark] = marks;
  if (!mark?.conflict) return null;

  const { state } = editor.view;
  const { id, mine, theirs } = mark.conflict;
  const line = state.doc.lineAt(mark.from);
  const stands = theirsStands(state, mark);
  const before = state.sliceDoc(Math.max(line.from, mark.from - CONTEXT), mark.from);
  const after = state.sliceDoc(mark.to, Math.min(state.doc.lineAt(mark.to).to, mark.to + CONTEXT));
  const around: SideProps["around"] = stands ? [before, after] : ["", ""];
  const choose = (choice: Choice) => {
    setSettling(id);
    settleConflict(editor, id, choice).catch((error) => {
      setSettling(undefined);
      showFailure(error);
    });
  };
  const button = (choice: Choice, label: string) => (
    <Button size="sm" disabled={settling === id || state.readOnly || !isOnline} onClick={() => choose(choice)}>
      {label}
    </Button>
  );

  return (
    <section aria-label="Conflict" className="flex shrink-0 flex-col gap-2 border-t bg-panel py-2 pr-16 pl-3">
      <div className="flex flex-wrap items-center gap-2">
        <p role="alert" className="min-w-56 flex-1">
          <b className="font-medium">{marks.length > 1 ? `Conflict, 1 of ${marks.length}.` : "Conflict."}</b> You and
          someone else changed the same words.{" "}
          {!stands && "That place has changed again since, so yours would be added beside it."}
        </p>
        <Button size="sm" variant="ghost" onClick={() => goToMark(editor, mark)}>
          Go to line {line.number}
        </Button>
        {stands && mine && theirs && button("both", "Keep both")}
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

type Choice = "mine" | "theirs" | "both";

/** Whether the other side's words still stand where they did. If not, choosing must not write over what is there. */
const theirsStands = (state: EditorState, { from, to, conflict }: Mark): boolean =>
  state.sliceDoc(from, to) === conflict?.theirs;

function editFor(state: EditorState, mark: Mark, mine: string, choice: Choice): ChangeSpec {
  const { from, to } = mark;
  if (choice === "theirs") return [];
  if (choice === "mine" && theirsStands(state, mark)) return { from, to, insert: mine };
  // An earlier try put it there, and then could not save.
  if (!theirsStands(state, mark) && state.sliceDoc(from, to) === mine) return [];
  const line = state.doc.lineAt(from);
  const theirs = state.sliceDoc(from, to);
  const isWholeLines = from === line.from && to === state.doc.lineAt(to).to;
  const needsGap = /\S$/.test(mine) && /^\S/.test(theirs);
  return { from, insert: mine + (needsGap ? (isWholeLines ? "\n" : " ") : "") };
}

/** The stored conflict is dropped only once the file holds the choice. */
async function settleConflict(editor: PageEditor, id: string, choice: Choice): Promise<void> {
  const { view } = editor;
  const mark = marksOf(view, "conflict").find(({ conflict }) => conflict?.id === id);
  if (!mark?.conflict) return;
  view.dispatch({ changes: editFor(view.state, mark, mark.conflict.mine, choice), userEvent: "input.conflict" });
  await saveAll(editor.session);
  await transport.request("conflict.drop", { id });
}
