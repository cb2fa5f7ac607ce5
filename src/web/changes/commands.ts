import type { Command } from "../ui/commands.ts";
import { keep, moveCursorTo, openFile, type Stop, stopAtCursor, stopsOf, undo } from "./actions.ts";
import { showLines } from "./BlockView.tsx";
import { isOpen } from "./blocks.ts";
import { KEYS } from "./keys.ts";
import { hunkSelection, indexOf, type Place, rowsOf } from "./selection.ts";
import { reshape, useChanges } from "./store.ts";

/** What the commands need of the list on the screen. */
export interface Screen {
  reveal(stop: Stop, place?: Place): void;
  firstInView(): Stop | undefined;
  isInView(stop: Stop): boolean;
}

const AROUND = 20;

export function listCommands(screen: Screen): Command[] {
  const goTo = (stop: Stop | undefined) => {
    if (!stop) return;
    useChanges.setState({ selection: undefined });
    moveCursorTo(stop);
    screen.reveal(stop);
  };
  const current = () => {
    const stop = stopAtCursor(useChanges.getState());
    return stop && screen.isInView(stop) ? stop : undefined;
  };
  /** A key never acts on what is out of sight: it first puts the cursor where the person is looking. */
  const atCursor = (action: (stop: Stop) => unknown) => () => {
    const stop = current();
    return stop ? action(stop) : goTo(screen.firstInView());
  };
  const neighbour = (from: Stop, step: 1 | -1, byFile = false) => {
    const stops = stopsOf(useChanges.getState());
    const isAt = ({ file, hunk }: Stop) => file.path === from.file.path && (byFile || hunk?.id === from.hunk?.id);
    const next = stops[step > 0 ? stops.findLastIndex(isAt) + 1 : stops.findIndex(isAt) - 1];
    return byFile ? stops.find(({ file }) => file === next?.file) : next;
  };
  /** The cursor moves on first, so that a quick second press is for the next change. */
  const andOn = (action: (stops: Stop[]) => Promise<unknown>, byFile = false) =>
    atCursor(async (stop) => {
      const isWhole = byFile || stop.file.status !== "changed";
      goTo(neighbour(stop, 1, isWhole));
      await action([isWhole ? { file: stop.file } : stop]);
      const next = stopAtCursor(useChanges.getState());
      if (next) screen.reveal(next);
    });
  const pick = (step: 1 | -1, extend: boolean) => () => {
    const { selection } = useChanges.getState();
    const stop = current() ?? screen.firstInView();
    const start = selection ?? (stop?.hunk && hunkSelection(stop.file, stop.hunk));
    if (!start) return;
    const { file } = start;
    const rows = rowsOf(file);
    const head = selection ? (rows[indexOf(rows, selection.head) + step] ?? selection.head) : start.anchor;
    useChanges.setState({ selection: { file, head, anchor: extend ? start.anchor : head } });
    if (head.side === "after") showLines(file, { from: head.line, count: 1 });
    screen.reveal({ file }, head);
  };

  const commands: Record<string, [title: string, shortcut: string, run: () => unknown]> = {
    next: ["Go to the next change", KEYS.next, atCursor((stop) => goTo(neighbour(stop, 1)))],
    previous: ["Go to the previous change", KEYS.previous, atCursor((stop) => goTo(neighbour(stop, -1)))],
    nextFile: ["Go to the next changed file", KEYS.nextFile, atCursor((stop) => goTo(neighbour(stop, 1, true)))],
    previousFile: [
      "Go to the previous changed file",
      KEYS.previousFile,
      atCursor((stop) => goTo(neighbour(stop, -1, true))),
    ],
    keep: ["Keep this change", KEYS.keep, andOn(keep)],
    keepFile: ["Keep this file's changes", KEYS.keepFile, andOn(keep, true)],
    undo: ["Undo this change", KEYS.undo, atCursor((stop) => undo([stop]))],
    undoFile: ["Undo this file's changes", KEYS.undoFile, atCursor(({ file }) => undo([{ file }]))],
    open: [
      "Open the file at this change",
      KEYS.open,
      atCursor((stop) => stop.file.status === "deleted" || openFile(stop)),
    ],
    fold: [
      "Fold or unfold this file",
      KEYS.fold,
      atCursor(({ file }) =>
        reshape(file.path, { isOpen: !isOpen(file, useChanges.getState().shapes.get(file.path)) }),
      ),
    ],
    expand: [
      "Show more lines around this change",
      KEYS.expand,
      atCursor(({ file, hunk }) => {
        if (!hunk) return;
        const shown = useChanges.getState().shapes.get(file.path)?.shown ?? [];
        const around = shown.findLast(({ from, count }) => from < hunk.line && hunk.line + hunk.added < from + count);
        const { from, count } = around ?? { from: hunk.line, count: hunk.added };
        showLines(file, { from: from - AROUND, count: count + 2 * AROUND });
      }),
    ],
    down: ["Pick the next line", "ArrowDown", pick(1, false)],
    up: ["Pick the previous line", "ArrowUp", pick(-1, false)],
    moreDown: ["Pick one more line below", "Shift+ArrowDown", pick(1, true)],
    moreUp: ["Pick one more line above", "Shift+ArrowUp", pick(-1, true)],
  };
  return Object.entries(commands).map(([name, [title, shortcut, run]]) => ({
    id: `changes.${name}`,
    title,
    shortcut,
    bound: false,
    run,
  }));
}
