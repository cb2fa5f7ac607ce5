import { EditorView } from "@codemirror/view";
import type { Version } from "../../../model/document.ts";
import { Refusal } from "../../../model/errors.ts";
import { isWritten } from "../../../model/page/session.ts";
import type { Pointer } from "../../../model/pointer.ts";
import { isThread } from "../../../model/remark.ts";
import { type Range, touching } from "../../../model/text.ts";
import { stopAll, transport } from "../../connection/transport.ts";
import type { Reveal } from "../../navigation.ts";
import { markedPointers, usePointing } from "../../pointing/store.ts";
import { threadsOn } from "../../pointing/threads.ts";
import { toChangeSet } from "../editor/document.ts";
import { type Mark, type MarkKind, marksOf, replaceMarks } from "../editor/marks.ts";
import type { PageEditor } from "../page-editor.ts";

/** A mark as the daemon gives it: in one version of the file. */
type Found = Omit<Mark, "kind"> & { version: Version };

const MOST_ATTEMPTS = 5;
const AFTER_EDIT_MS = 150;

/** Asks until the answer speaks of the version that the editor is based on, then carries it over the unsaved typing. */
async function placeInEditor(
  { session }: PageEditor,
  ask: () => Promise<Found[]>,
  use: (marks: Omit<Mark, "kind">[]) => void,
): Promise<void> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const found = await ask();
    const isCurrent = () => found.every(({ version }) => version === session.base.version);
    if (!isCurrent()) await session.settled();
    if (!isCurrent()) continue;
    const typing = toChangeSet(session.typing(), session.base.plain.length);
    const place = (at: number, side: number) => typing.mapPos(Math.min(at, typing.length), side);
    const { held } = session;
    const ownSide = held && { from: held.at, to: held.at + held.mine.length };
    return use(
      found.map((mark) => {
        if (ownSide && mark.conflict?.id === held.id) return { ...mark, ...ownSide };
        const from = place(mark.from, 1);
        const range = { from, to: Math.max(from, place(mark.to, -1)) };
        // The words that the file lost there are in the page, and must not also show as struck out.
        return { ...mark, ...range, ...(ownSide && mark.deletions && touching(ownSide, range) && { deletions: [] }) };
      }),
    );
  }
}

async function locate(pointer: Pointer): Promise<Found[]> {
  const located = await transport.request("pointer.locate", { pointer });
  return "range" in located ? [{ ...located.range, version: located.version }] : [];
}

/** Gives the function that brings one kind of mark up to date. Of several calls under way, the last one counts. */
function refresher(editor: PageEditor, kind: MarkKind, ask: () => Promise<Found[]>): () => void {
  let latest = 0;
  return () => {
    if (transport.status() !== "online") return;
    const turn = ++latest;
    const show = (marks: Omit<Mark, "kind">[]) => {
      const isNews = marks.length > 0 || marksOf(editor.view, kind).length > 0;
      if (turn === latest && isNews) editor.view.dispatch({ effects: replaceMarks(kind, marks) });
    };
    // A page that cannot be read says so itself, and has no marks.
    placeInEditor(editor, ask, show).catch(() => show([]));
  };
}

/** Keeps the editor's marks true to the queue, the fence, hovering, unseen changes and conflicts. */
export function followMarks(editor: PageEditor): () => void {
  const path = () => editor.session.state.path;
  const isPage = () => isWritten(editor.session.state.phase);

  const pointerMarks = (kind: "fenced" | "lit") =>
    refresher(editor, kind, async () => {
      const here = markedPointers()[kind].filter((pointer) => pointer.path === path());
      const found = here.map(async (pointer) => {
        const marginOnly = kind !== "lit" && pointer.kind !== "passage";
        // The queue and the fence's banner say which of their pointers are gone.
        return (await locate(pointer).catch(() => [])).map((mark) => ({ ...mark, marginOnly }));
      });
      return (await Promise.all(found)).flat();
    });
  const remarksHere = (kind: "queued" | "remark", { queue } = usePointing.getState()) =>
    kind === "queued"
      ? queue.items.filter(({ pointer, failure }) => pointer.path === path() && !failure)
      : threadsOn(queue, path()).filter(({ state }) => state !== "queued");
  /** Their pointers may be of older versions, so all their places are asked for at once. */
  const remarkMarks = (kind: "queued" | "remark") => {
    const refresh = refresher(editor, kind, async () => {
      const here = new Map(remarksHere(kind).map((item) => [item.id, item]));
      if (here.size === 0) return [];
      const { version, ranges } = await transport.request("remark.ranges", { path: path() });
      return ranges.flatMap(({ id, from, to }) => {
        const item = here.get(id);
        if (!item) return [];
        const isSent = kind === "remark" && item.pointer.kind === "whole";
        const marginOnly = item.pointer.kind !== "passage";
        return { from, to: isSent ? from : to, version, marginOnly, thread: isThread(item) ? id : undefined };
      });
    });
    // Typing moves marks by itself, so a change of line is no reason to ask again.
    const keyOf = (state: ReturnType<typeof usePointing.getState>) =>
      remarksHere(kind, state)
        .map((item) => `${item.id} ${isThread(item)} ${item.excerpt} ${item.hasChanged}`)
        .join();
    return { refresh, keyOf };
  };
  const remarks = [remarkMarks("queued"), remarkMarks("remark")];
  const fenced = pointerMarks("fenced");
  const lit = pointerMarks("lit");

  const unseen = refresher(editor, "unseen", async () => {
    if (!isPage()) return [];
    const { version, hunks } = await transport.request("history.unseen", { path: path() });
    return hunks.map((hunk) => {
      const deletions = hunk.deletions.map(({ at, text }) => ({ offset: at - hunk.from, text }));
      return { from: hunk.from, to: hunk.to, version, hunk, deletions };
    });
  });
  const conflicts = refresher(editor, "conflict", async () => {
    const { session } = editor;
    const asked = session.isStored && session.held;
    const stored = isPage() ? await transport.request("conflict.list", { path: path() }) : [];
    // It was settled in another tab, or its words have come back.
    if (asked && session.held === asked && !stored.some(({ id }) => id === asked.id)) session.choose("theirs");
    return stored.map((conflict) => {
      const { at, theirs, version } = conflict;
      return { from: at, to: at + theirs.length, version, conflict };
    });
  });

  const refreshAll = () => {
    for (const refresh of [...remarks.map(({ refresh }) => refresh), fenced, lit, unseen, conflicts]) refresh();
  };
  let timer = setTimeout(refreshAll);
  const refreshSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(refreshAll, AFTER_EDIT_MS);
  };
  let { phase } = editor.session.state;
  return stopAll(
    () => clearTimeout(timer),
    editor.session.listen(({ change, origin }) => {
      if ((!origin && change?.length) || phase !== editor.session.state.phase) refreshSoon();
      phase = editor.session.state.phase;
    }),
    transport.onStatus(refreshSoon),
    transport.on("history.unseen", (event) => event.path === path() && unseen()),
    transport.on("conflict.changed", (event) => event.path === path() && conflicts()),
    usePointing.subscribe((now, before) => {
      for (const { refresh, keyOf } of now.queue === before.queue ? [] : remarks)
        if (keyOf(now) !== keyOf(before)) refresh();
      if (now.fence !== before.fence) fenced();
      if (now.lit !== before.lit) lit();
    }),
  );
}

const SPACE_ABOVE = 96;

/** Scrolls to a place and highlights it. The caret and the focus move only if the person asked for the place. */
export async function showPlace(editor: PageEditor, reveal: Reveal): Promise<void> {
  const { pointer, focus } = reveal;
  const { view } = editor;
  const takeFocus = () => reveal.focus && view.focus();
  if (pointer.kind === "whole") return void takeFocus();
  const show = ([range]: Range[]) => {
    if (!range) return;
    view.dispatch({
      selection: focus ? { anchor: range.from } : undefined,
      effects: [
        EditorView.scrollIntoView(range.from, { y: "start", yMargin: SPACE_ABOVE }),
        editor.highlight("revealed", range.from < range.to ? [range] : []),
      ],
    });
  };
  if (pointer.kind !== "passage" || pointer.version || pointer.from.column || pointer.to.column)
    // The focus waits for the caret, or else a key typed meanwhile would land at the top of the file.
    return placeInEditor(editor, () => locate(pointer), show).finally(takeFocus);
  takeFocus();
  // Bare line numbers are today's. A blank line holds nothing to point at, but it is a place to go.
  const { doc } = view.state;
  const [first = 1, last = 1] = [pointer.from.line, pointer.to.line].sort((a, b) => a - b);
  if (first > doc.lines) throw new Refusal("POINTER_GONE", `${pointer.path} has no line ${first}.`);
  show([{ from: doc.line(first).from, to: doc.line(Math.min(last, doc.lines)).to }]);
}
