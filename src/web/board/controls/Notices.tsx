import { CircleAlert, LayoutDashboard, LocateFixed, Lock, X } from "lucide-react";
import { useEffect } from "preact/compat";
import { overlaps } from "../../../model/board/geometry.ts";
import type { Failure } from "../../../model/errors.ts";
import { counted } from "../../../model/text.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { useBoard, useEditor } from "../editor.ts";

const NOTICE = "floating pointer-events-auto flex max-w-full items-center gap-2 py-1 pr-1 pl-2.5";
const MOST_PROBLEMS = 50;
const SOURCE_LINES_AROUND = 8;

/** What the person should know about this board, each with its way out. */
export function Notices() {
  const editor = useEditor();
  const status = useBoard((state) => state.status);
  const stuck = useBoard((state) => state.stuck);
  const isEmpty = useBoard(({ tool }) => editor.scene.board.cards.size === 0 && tool !== "frame");
  const problems = status.state === "ready" ? status.problems : [];
  return (
    <div className="pointer-events-none absolute inset-0">
      {isEmpty && (
        <EmptyState icon={LayoutDashboard} title="This board is empty">
          {editor.isWritable
            ? "Double-click to write a card, or paste or drop text, images and files. Or tell your agent: “put the plan on the board”."
            : "It is in a read-only folder."}
        </EmptyState>
      )}
      <div className="absolute top-3 @max-xl:top-14 left-3 flex max-w-[min(28rem,100%-1.5rem)] flex-col items-start gap-2">
        {stuck && (
          <div role="alert" className={NOTICE}>
            <CircleAlert size={15} className="text-danger" />
            <span className="wrap-anywhere">Your last edits are not saved yet. {stuck.message}</span>
            <Button onClick={() => editor.session.retry()}>Try again</Button>
          </div>
        )}
        {!editor.isWritable && (
          <div className={`${NOTICE} pr-2.5 text-muted`}>
            <Lock size={13} /> Read-only
          </div>
        )}
        {problems.length > 0 && (
          <details className="floating pointer-events-auto max-w-full px-2.5 py-1.5">
            <summary className="cursor-pointer text-muted">
              {counted(problems.length, "item")} in the file cannot be shown
            </summary>
            <p className="mt-1.5 text-faint">They stay in the file as they are. Mend them in a text editor.</p>
            <ul className="wrap-anywhere mt-1.5 max-h-56 list-disc overflow-y-auto pl-5">
              {[...new Set(problems)].slice(0, MOST_PROBLEMS).map((problem) => (
                <li key={problem}>{problem}</li>
              ))}
            </ul>
          </details>
        )}
        <div role="status">
          <WayToCards />
        </div>
      </div>
    </div>
  );
}

/** Offers the cards that others have added out of sight, or the way back from empty ground. */
function WayToCards() {
  const editor = useEditor();
  const { scene, camera } = editor;
  const arrivals = useBoard((state) => state.arrivals);
  useBoard((state) => state.restingAt);
  useBoard((state) => state.revision);
  const view = camera.view();
  const arrived = scene.cardsOf(arrivals?.ids ?? []);
  const dismiss = () => editor.set({ arrivals: undefined });

  const isSeen = arrivals !== undefined && arrived.every((card) => overlaps(view, card));
  useEffect(() => {
    if (isSeen) editor.set({ arrivals: undefined });
  }, [editor, isSeen]);

  if (arrivals && !isSeen) {
    const show = () => {
      editor.highlights.reveal(arrivals.ids);
      editor.focus();
      dismiss();
    };
    return (
      <div className={NOTICE}>
        <span className="truncate">
          {counted(arrived.length, "new card")}
          {arrivals.by && <span className="text-faint"> from {arrivals.by}</span>}
        </span>
        <Button size="sm" onClick={show}>
          Show
        </Button>
        <IconButton size="sm" label="Dismiss" icon={X} onClick={dismiss} />
      </div>
    );
  }
  const bounds = scene.bounds();
  if (!bounds || scene.hasCardIn(view)) return null;
  return (
    <Button className="pointer-events-auto shadow-float" icon={LocateFixed} onClick={() => camera.glideToFit(bounds)}>
      Back to the cards
    </Button>
  );
}

/** The cause and its place in the file. The board comes back by itself once the file is mended (W4). */
export function Unreadable({ failure, text }: { failure: Failure; text?: string }) {
  const faultAt = failure.line ?? 0;
  const first = Math.max(0, faultAt - 1 - SOURCE_LINES_AROUND);
  const lines = text && faultAt ? text.split("\n", faultAt + SOURCE_LINES_AROUND).slice(first) : [];
  const numbered = lines.map((line, place) => ({ number: first + place + 1, line: line.slice(0, 400) }));
  return (
    <div
      role="alert"
      className="absolute inset-0 flex flex-col items-center justify-center overflow-y-auto bg-surface p-6"
    >
      <div>
        <EmptyState icon={CircleAlert} title="This board cannot be read">
          <p>{failure.message}</p>
          {failure.code === "UNREADABLE" && (
            <p className="mt-1">The file is untouched, and shows here as soon as it is mended.</p>
          )}
        </EmptyState>
      </div>
      {numbered.length > 0 && (
        <pre className="w-full max-w-3xl overflow-hidden rounded-lg border bg-panel py-2 font-mono text-xs leading-5">
          {numbered.map(({ number, line }) => (
            <div
              key={number}
              className={`truncate whitespace-pre px-3 ${number === faultAt ? "bg-danger/10" : "text-muted"}`}
            >
              <span className="mr-3 inline-block w-10 select-none text-right text-muted">{number}</span>
              {line}
            </div>
          ))}
        </pre>
      )}
    </div>
  );
}
