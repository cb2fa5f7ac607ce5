import type { VirtualItem, Virtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect, useRef } from "preact/compat";
import type { ChangedFile } from "../../model/wire/changes.ts";
import { type Block, hasLine, ROW_HEIGHT } from "./blocks.ts";
import { byPath, lineFollower } from "./store.ts";

export type List = Virtualizer<HTMLElement, HTMLDivElement>;

/** What the person is looking at: a line of today's text, or with 0 a header, this far below the top of the view. */
interface Place {
  file: ChangedFile;
  line: number;
  top: number;
}

export const HEADER_HEIGHT = 37;

/** Where the view was when it was last closed. */
let left: Place | undefined;

export function forgetPlace(): void {
  left = undefined;
}

/**
 * Whether the view must follow a block's change of height. The list's own rule does not while it scrolls up, which is
 * just when the files above get their text, and their long lines wrap.
 */
export const isAboveView = ({ key, start, end }: VirtualItem, _: number, list: List): boolean =>
  list.itemSizeCache.has(key) ? end <= (list.scrollOffset ?? 0) : start < (list.scrollOffset ?? 0);

/** The first row of today's text that the pinned header does not cover, or else the first block there. */
function placeIn(scroller: HTMLElement, blocks: Block[]): Place | undefined {
  const edge = scroller.getBoundingClientRect().top;
  const below = (element: Element) => element.getBoundingClientRect().top - edge;
  const shown = [...scroller.querySelectorAll<HTMLElement>("[data-index]")].filter(
    (element) => element.getBoundingClientRect().bottom - edge > HEADER_HEIGHT,
  );
  const places = shown.flatMap((element): (Place & { isSure: boolean })[] => {
    const block = blocks[Number(element.dataset.index)];
    if (!block) return [];
    const { file, line, type } = block;
    const rows = [...element.querySelectorAll<HTMLElement>("[data-side=after]")];
    const row = rows.find((each) => below(each) >= HEADER_HEIGHT - ROW_HEIGHT / 2);
    if (row) return [{ file, line: Number(row.dataset.line), top: below(row), isSure: true }];
    return [{ file, line, top: below(element), isSure: type === "header" }];
  });
  return places.find(({ isSure, top }) => isSure && top < scroller.clientHeight) ?? places[0];
}

/** The block that has the place now, or the first after it. */
function find(blocks: Block[], place: Place): { index: number; line?: number; top: number } {
  const first = blocks.findIndex(({ file }) => byPath(file.path, place.file.path) >= 0);
  const file = blocks[first]?.file;
  if (first < 0) return { index: blocks.length - 1, top: 0 };
  if (file?.path !== place.file.path) return { index: first, top: place.line === 0 ? Math.max(0, place.top) : 0 };
  if (place.line === 0) return { index: first, top: place.top };
  const line = lineFollower(place.file, file)(place.line);
  const own = blocks.slice(first, blocks.findLastIndex((block) => block.file === file) + 1);
  const exact = own.findIndex((block) => block.type === "lines" && hasLine(block.after, line));
  if (exact >= 0) return { index: first + exact, line, top: place.top };
  if (own.length === 1) return { index: first, top: 0 };
  const next = own.findIndex((block) => block.line >= line);
  return next < 0
    ? { index: Math.min(first + own.length, blocks.length - 1), top: HEADER_HEIGHT }
    : { index: first + next, top: place.top };
}

/** Keeps the same line at the same height, whatever comes or goes above it. Call it before reading the list's items. */
export function useKeptPlace(list: List, blocks: Block[]): void {
  const drawn = useRef<Block[]>(undefined);
  const held = useRef<ReturnType<typeof find>>(undefined);
  const scroller = list.scrollElement;
  if (drawn.current !== blocks && blocks.length > 0) {
    // Read while the old blocks are still on the screen. At the very top there is no place to lose.
    const place = !drawn.current ? left : scroller?.scrollTop ? placeIn(scroller, drawn.current) : undefined;
    held.current = place && find(blocks, place);
    list.getTotalSize();
    const item = held.current && list.measurementsCache[held.current.index];
    if (item) list.scrollOffset = Math.max(0, item.start - (held.current?.top ?? 0));
  }

  useLayoutEffect(() => {
    const element = list.scrollElement;
    const place = held.current;
    if (drawn.current !== blocks && place) {
      // Rows that wrap are measured over the next few renders, all before the next frame.
      requestAnimationFrame(() => {
        if (held.current === place) held.current = undefined;
      });
    }
    drawn.current = blocks;
    if (!element || !place) return;
    const block = element.querySelector(`[data-index="${place.index}"]`);
    const row = block?.querySelector(`[data-side=after][data-line="${place.line}"]`) ?? block;
    element.scrollTop = row
      ? element.scrollTop + row.getBoundingClientRect().top - element.getBoundingClientRect().top - place.top
      : (list.measurementsCache[place.index]?.start ?? 0) - place.top;
    list.scrollOffset = element.scrollTop;
  });

  useLayoutEffect(() => {
    const element = list.scrollElement;
    return () => {
      left = element?.scrollTop && drawn.current ? placeIn(element, drawn.current) : undefined;
    };
  }, [list]);
}
