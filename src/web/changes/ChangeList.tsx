import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type Ref, useCallback, useEffect, useImperativeHandle, useMemo, useRef } from "preact/compat";
import type { ChangedFile } from "../../model/wire/changes.ts";
import { matchesShortcut, runCommand, useCommands } from "../ui/commands.ts";
import { type Stop, stopAtCursor } from "./actions.ts";
import { BlockView } from "./BlockView.tsx";
import { type Block, blocksOf, hasLine, heightOf, isOpen, ROW_HEIGHT, type Shape } from "./blocks.ts";
import { listCommands, type Screen } from "./commands.ts";
import { FileHeader } from "./FileHeader.tsx";
import type { Picked } from "./Lines.tsx";
import { pickLines } from "./picking.ts";
import { HEADER_HEIGHT, isAboveView, type List, useKeptPlace } from "./place.ts";
import { type Selection, selectedRows, spansOf } from "./selection.ts";
import { lineFollower, refresh, useChanges } from "./store.ts";

/** Content is asked for this many files before it is needed, so that scrolling never shows empty lines. */
const FILES_AHEAD = 3;
const ROOM_ABOVE = HEADER_HEIGHT + 4 * ROW_HEIGHT;
const ROOM_BELOW = 96;

const BATCH = 16;

/** Blocks come and go in batches, so that most turns of the wheel only move what is painted. The first screen is alone. */
function inBatches(range: Range): number[] {
  if (range.startIndex === 0) return defaultRangeExtractor(range);
  const [startIndex, endIndex] = [
    Math.floor(range.startIndex / BATCH) * BATCH,
    Math.ceil(range.endIndex / BATCH) * BATCH,
  ];
  return defaultRangeExtractor({ ...range, startIndex, endIndex });
}

const laidOut = new WeakMap<ChangedFile, { shape?: Shape; isSplit: boolean; blocks: Block[] }>();

/** The same objects for as long as the file stays as it is, so that a change to another redraws none of them. */
function cachedBlocks(file: ChangedFile, shape: Shape | undefined, isSplit: boolean): Block[] {
  const known = laidOut.get(file);
  if (known && known.shape === shape && known.isSplit === isSplit) return known.blocks;
  const blocks = blocksOf(file, shape, isSplit);
  laidOut.set(file, { shape, isSplit, blocks });
  return blocks;
}

/** Today's lines are followed through later changes, as their pointer will be. */
function pickedIn(selection: Selection | undefined, file: ChangedFile | undefined): Picked | undefined {
  if (!selection || !file) return undefined;
  const rows = selectedRows(selection);
  const follow = lineFollower(selection.file, file);
  return {
    before: selection.file.content?.before === file.content?.before ? spansOf(rows, "before") : [],
    after: spansOf(rows, "after").map(({ from, count }) => ({
      from: follow(from),
      count: follow(from + count - 1) - follow(from) + 1,
    })),
  };
}

const hunkOf = (block: Block) => ("hunk" in block ? block.hunk : undefined);

const isOf = (block: Block | undefined, { file, hunk }: Stop) =>
  block?.file.path === file.path && (!hunk || hunkOf(block)?.id === hunk.id);

function screenOf(list: List, blocks: () => Block[]): Screen {
  const inView = () => {
    const [top, height] = [list.scrollOffset ?? 0, list.scrollRect?.height ?? 0];
    const items = list
      .getVirtualItems()
      .filter(({ start, end }) => end > top + HEADER_HEIGHT - 1 && start < top + height);
    return items.flatMap(({ index }) => blocks()[index] ?? []);
  };
  return {
    isInView: (stop) => inView().some((block) => isOf(block, stop)),
    firstInView() {
      const block = inView().find(
        (each) =>
          hunkOf(each) ||
          blocks()
            .filter(({ file }) => file === each.file)
            .every((own) => !hunkOf(own)),
      );
      return block && { file: block.file, hunk: hunkOf(block) };
    },
    reveal(stop, place) {
      const isWanted = (block: Block) =>
        isOf(block, stop) &&
        (!place ||
          (block.type === "lines" && (place.side === "after" || block.hunk) && hasLine(block[place.side], place.line)));
      const [first, last] = [blocks().findIndex(isWanted), blocks().findLastIndex(isWanted)].map(
        (index) => list.measurementsCache[index],
      );
      const element = list.scrollElement;
      if (!first || !last || !element) return;
      const row =
        place &&
        element.querySelector(`[data-index="${first.index}"] [data-side=${place.side}][data-line="${place.line}"]`);
      if (row) return row.scrollIntoView({ block: "nearest" });
      const top = first.start - ROOM_ABOVE;
      if (top >= element.scrollTop && last.end + ROOM_BELOW <= element.scrollTop + element.clientHeight) return;
      element.scrollTop = top;
      // At once, and not with the scroll event, since the next key may come first.
      list.scrollOffset = element.scrollTop;
      list.options.onChange(list, true);
      // A batch of blocks above may be drawn for the first time, so `top` was an estimate. This follows their measuring.
      list.scrollToIndex(first.index, { align: "start" });
    },
  };
}

export function ChangeList({ files, active, ref }: { files: ChangedFile[]; active: boolean; ref: Ref<Screen> }) {
  const state = useChanges();
  const { shapes, isSplit, selection } = state;
  const scroller = useRef<HTMLElement>(null);
  const blocks = useMemo(
    () => files.flatMap((file) => cachedBlocks(file, shapes.get(file.path), isSplit)),
    [files, shapes, isSplit],
  );
  const latest = useRef(blocks);
  useEffect(() => {
    latest.current = blocks;
  });
  const list: List = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => blocks[index]?.key ?? index, [blocks]),
    estimateSize: (index) => heightOf(blocks[index] as Block),
    overscan: 1,
    rangeExtractor: inBatches,
    scrollPaddingStart: ROOM_ABOVE,
    paddingEnd: ROOM_BELOW,
  });
  list.shouldAdjustScrollPositionOnItemSizeChange = isAboveView;
  useKeptPlace(list, blocks);
  const items = list.getVirtualItems();

  const screen = useMemo(() => screenOf(list, () => latest.current), [list]);
  useImperativeHandle(ref, () => screen);
  const commands = useMemo(() => listCommands(screen), [screen]);
  useCommands(commands, active);
  const onKeyDown = (event: KeyboardEvent) => {
    const command = commands.find(({ shortcut = "" }) => matchesShortcut(event, shortcut));
    // A key that is held down must not keep or undo what nobody has read.
    if (!command || (event.repeat && /keep|undo/.test(command.id))) return;
    event.preventDefault();
    void runCommand(command);
  };

  const [firstFile, lastFile] = [items[0], items.at(-1)].map((item) => blocks[item?.index ?? 0]?.file);
  useEffect(() => {
    const [from = 0, to = 0] = [firstFile, lastFile].map((file) => (file ? files.indexOf(file) : 0));
    const lacking = (start: number, end: number) =>
      files.slice(Math.max(0, start), end).filter((file) => !file.content && isOpen(file, shapes.get(file.path)));
    const inView = lacking(from, to + 1);
    const wanted = inView.length > 0 ? inView : lacking(from - 1, to + 1 + FILES_AHEAD);
    if (wanted.length > 0) void refresh(wanted.map(({ path }) => path));
  }, [files, shapes, firstFile, lastFile]);

  const pickedFile = selection && files.find(({ path }) => path === selection.file.path);
  const picked = useMemo(() => pickedIn(selection, pickedFile), [selection, pickedFile]);
  const cursor = useMemo(() => stopAtCursor(state), [state]);
  const top = list.scrollOffset ?? 0;
  const topFile = top > 0 ? blocks[items.find(({ end }) => end > top)?.index ?? -1]?.file : undefined;
  const nextHeader = items.find(({ start, index }) => start > top && blocks[index]?.type === "header");

  return (
    <div className="relative min-h-0 flex-1 overflow-hidden">
      <section
        ref={scroller}
        aria-label="Changed files"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and takes the view's keys
        tabIndex={0}
        data-split={isSplit || undefined}
        className="changes-list"
        onKeyDown={onKeyDown}
        onPointerDown={(event) => pickLines(event, () => latest.current)}
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {topFile && (
            // Without `flow-root`, the margin that pushes the header out would pull the whole list up with it.
            <div className="sticky top-0 z-10 flow-root h-0">
              <div style={{ marginTop: Math.min(0, (nextHeader?.start ?? Infinity) - top - HEADER_HEIGHT) }}>
                <FileHeader file={topFile} isOpen={isOpen(topFile, shapes.get(topFile.path))} />
              </div>
            </div>
          )}
          {items.map(({ key, index, start }) => {
            const block = blocks[index] as Block;
            const { file, type } = block;
            const isCurrent = cursor && isOf(block, cursor) && (cursor.hunk || type === "header");
            return (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                data-path={file.path}
                data-current={isCurrent ? "" : undefined}
                data-seen={hunkOf(block)?.isSeen || undefined}
                // The pinned header stands in for it.
                inert={type === "header" && file === topFile}
                className="changes-block"
                style={{ top: start }}
              >
                <BlockView
                  block={block}
                  isOpen={isOpen(file, shapes.get(file.path))}
                  picked={file === pickedFile ? picked : undefined}
                />
              </div>
            );
          })}
        </div>
      </section>
    </div>
  );
}
