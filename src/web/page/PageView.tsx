import { clsx } from "clsx";
import { CircleAlert, FileQuestion } from "lucide-react";
import {
  createPortal,
  memo,
  type ReactNode,
  Suspense,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "preact/compat";
import type { PageSession, SessionState } from "../../model/page/session.ts";
import { isWritten } from "../../model/page/session.ts";
import { onDemand, Waiting } from "../connection/on-demand.tsx";
import { lookOf } from "../kinds.ts";
import type { Reveal, ViewProps } from "../navigation.ts";
import Backlinks from "../search/Backlinks.tsx";
import { Button } from "../ui/Button.tsx";
import { Boundary, EmptyState } from "../ui/EmptyState.tsx";
import { isKeyboardInUse } from "../ui/focus.ts";
import { copyText, showFailure } from "../ui/toast.ts";
import { HeadingHandle } from "./chrome/HeadingHandle.tsx";
import { Margin } from "./chrome/Margin.tsx";
import { PageBar, usePageCommands, usePageLook } from "./chrome/PageBar.tsx";
import { SelectionToolbar } from "./chrome/SelectionToolbar.tsx";
import { useEditorValue } from "./chrome/use-editor-value.ts";
import { marksOf } from "./editor/marks.ts";
import { followMarks, showPlace } from "./marks/follow.ts";
import { PageEditor } from "./page-editor.ts";
import { followSelection } from "./pointers.ts";
import { useSession, useSessionState } from "./sessions.ts";
import "./page.css";
import { DialogBoundary } from "../connection/DialogBoundary.tsx";

const ConfirmDialog = onDemand(async () => ({ default: (await import("../ui/Dialog.tsx")).ConfirmDialog }), {
  early: true,
});

function describe({ phase, failure, unsaved }: SessionState): string | undefined {
  const kept = unsaved ? " Your typing is kept here." : "";
  if (phase === "missing") return `This file is no longer on disk.${kept} ${failure?.message ?? ""}`;
  if (phase === "unreadable") return `Read-only. ${failure?.message}${kept}`;
  return failure && `Not saved. ${failure.message}${kept}`;
}

/** Why the page cannot be read or saved, with the ways out. */
function Problem({ session, state }: { session: PageSession; state: SessionState }) {
  const [confirming, setConfirming] = useState(false);
  const problem = describe(state);
  if (!problem) return null;

  return (
    <div role="alert" className="flex shrink-0 flex-wrap items-center gap-2 border-y bg-danger/6 px-3 py-1.5">
      <CircleAlert size={14} className="text-danger" />
      <span className="wrap-anywhere min-w-48 flex-1">{problem}</span>
      {state.phase !== "missing" && (
        <Button size="sm" onClick={() => (isWritten(state.phase) ? session.save() : session.reopen())}>
          Try again
        </Button>
      )}
      {state.phase === "missing" && (
        <Button size="sm" onClick={() => session.recreate()}>
          Save it again
        </Button>
      )}
      {state.unsaved && (
        <>
          <Button size="sm" onClick={() => copyText(session.text(), "Text copied").catch(showFailure)}>
            Copy the text
          </Button>
          <Button size="sm" variant="danger" onClick={() => setConfirming(true)}>
            Discard my typing
          </Button>
        </>
      )}
      {confirming && (
        <DialogBoundary onClose={() => setConfirming(false)}>
          <ConfirmDialog
            label="Discard"
            question="Discard your unsaved typing?"
            consequence="It is in no file and not in the history, so it cannot be brought back."
            onConfirm={() => session.discard()}
            onClose={() => setConfirming(false)}
          />
        </DialogBoundary>
      )}
    </div>
  );
}

const Outline = onDemand(() => import("./chrome/Outline.tsx"), { early: true });
const ConflictPanel = onDemand(() => import("./chrome/ConflictPanel.tsx"), { early: true });

function Conflicts({ editor }: { editor: PageEditor }) {
  const hasConflict = useEditorValue(editor, ({ view }) => marksOf(view, "conflict").length > 0);
  return <Boundary>{hasConflict && <ConflictPanel editor={editor} />}</Boundary>;
}

const DrawingView = onDemand(() => import("../drawing/DrawingView.tsx"));

/** `tools` go in its bar, for a view that shows the file in other ways too. */
type PageProps = ViewProps & { tools?: ReactNode };

/** A page or a source file, to write in. */
export default function PageView(props: PageProps) {
  const session = useSession(props.path);
  return session ? <SessionView {...props} session={session} /> : null;
}

type SessionProps = PageProps & { session: PageSession };

function SessionView({ session, ...props }: SessionProps) {
  const state = useSessionState(session);
  if (state.phase === "opening") return <Waiting />;
  if (state.phase === "drawing")
    return (
      <Suspense fallback={null}>
        <DrawingView {...props} />
      </Suspense>
    );
  const hasNoText = session.base.version === "" && session.base.plain === "" && !state.unsaved;
  return hasNoText ? <Absent session={session} state={state} /> : <Editor {...props} session={session} state={state} />;
}

function Absent({ session, state: { phase, path, failure } }: { session: PageSession; state: SessionState }) {
  if (phase !== "missing")
    return (
      <EmptyState
        icon={CircleAlert}
        title={`${path} cannot be shown`}
        actions={<Button onClick={() => session.reopen()}>Try again</Button>}
      >
        {failure?.message}
      </EmptyState>
    );
  const create = lookOf(path).isMarkdown && <Button onClick={() => session.recreate()}>Create it</Button>;
  return (
    <EmptyState icon={FileQuestion} title={`${path} does not exist`} actions={create}>
      {failure?.message ?? "It will show here as soon as it does."}
    </EmptyState>
  );
}

function Editor({ session, state, ...props }: SessionProps & { state: SessionState }) {
  const { source, outline } = usePageLook();
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<PageEditor>();

  useLayoutEffect(() => {
    if (!host.current) return;
    const made = new PageEditor(host.current, session, props.pane, usePageLook.getState().source);
    setEditor(made);
    return () => made.destroy();
  }, [session, props.pane]);
  useEffect(() => editor?.showSource(source), [editor, source]);

  const look = !lookOf(state.path).isMarkdown ? "page-code" : source && "page-plain";
  return (
    <div className="@container flex h-full flex-col">
      {editor ? <PageBar editor={editor} state={state} tools={props.tools} /> : <div className="h-8 shrink-0" />}
      <Problem session={session} state={state} />
      <div className="flex min-h-0 flex-1 @max-xl:flex-col-reverse">
        <div ref={host} className={clsx("page-editor min-w-0 flex-1", look)} />
        <Boundary>{editor?.isMarkdown && outline && <Outline editor={editor} />}</Boundary>
      </div>
      {editor && <StillOverlay {...props} editor={editor} />}
      {editor && <Conflicts editor={editor} />}
      <Backlinks path={state.path} />
    </div>
  );
}

/** A tab that is shown again comes with its last request, which must not move it a second time. */
const revealed = new WeakSet<Reveal>();

/** Each save changes the state twice, which is no reason to draw the margin again. */
const StillOverlay = memo(EditorOverlay);

/** Ties an editor to the rest of the app, and draws what scrolls with its text. */
function EditorOverlay({ editor, pane, active, reveal }: ViewProps & { editor: PageEditor }) {
  usePageCommands(editor, active);
  useEffect(() => followMarks(editor), [editor]);
  useEffect(() => followSelection(editor, pane), [editor, pane]);

  const takeFocus = useEffectEvent(() => {
    const isBusy = isKeyboardInUse() || document.activeElement?.closest("[role=tree]");
    const isOnItsWay = reveal?.focus && !revealed.has(reveal);
    if (active && reveal?.focus !== false && !isOnItsWay && !isBusy) editor.view.focus();
  });
  useLayoutEffect(() => takeFocus(), []);

  // With the focus, so that typing which starts at once lands on a line that was asked for.
  useLayoutEffect(() => {
    if (!reveal || revealed.has(reveal)) return;
    revealed.add(reveal);
    showPlace(editor, reveal).catch(showFailure);
  }, [editor, reveal]);

  return createPortal(
    <>
      <Margin editor={editor} />
      {editor.isMarkdown && <HeadingHandle editor={editor} />}
      <SelectionToolbar editor={editor} active={active} />
    </>,
    editor.overlay,
  );
}
