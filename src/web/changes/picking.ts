import type { TargetedPointerEvent } from "preact";
import { moveCursorTo } from "./actions.ts";
import type { Block, Side } from "./blocks.ts";
import { useChanges } from "./store.ts";

function hitAt(node: Node | null | undefined, blocks: Block[]) {
  const element = node instanceof Element ? node : node?.parentElement;
  const block = blocks[Number(element?.closest<HTMLElement>("[data-index]")?.dataset.index)];
  const { side, line, column } = element?.closest<HTMLElement>(".changes-line")?.dataset ?? {};
  return {
    block,
    place: side ? { side: side as Side, line: Number(line) } : undefined,
    column: column as Side | undefined,
  };
}

/** A press on a line's numbers picks it, and a drag or Shift picks more. Selecting text picks the lines that it is on. */
export function pickLines(event: TargetedPointerEvent<HTMLElement>, blocks: () => Block[]): void {
  const { target, currentTarget: list } = event;
  if (event.button !== 0 || !(target instanceof Element) || target === list || target.closest("button")) return;
  const { block, place, column } = hitAt(target, blocks());
  if (!block) return;
  const { file } = block;
  if ("hunk" in block && block.hunk) moveCursorTo({ file, hunk: block.hunk });
  const earlier = useChanges.getState().selection;
  const isOnNumbers = target.matches(".changes-numbers");
  const anchor =
    event.shiftKey && earlier?.file.id === file.id && earlier.file.path === file.path ? earlier.anchor : place;
  // Text is then selected in one column alone.
  list.dataset.selecting = column ?? "";

  const pickTo = (node: Node | null | undefined) => {
    const hit = hitAt(node, blocks());
    if (!anchor || !hit.place || hit.block?.file.path !== file.path || hit.block.file.id !== file.id) return;
    const only = hit.column === column ? column : undefined;
    useChanges.setState({ selection: { file: hit.block.file, anchor, head: hit.place, only } });
  };
  if (isOnNumbers || event.shiftKey) {
    event.preventDefault();
    getSelection()?.removeAllRanges();
    list.focus({ preventScroll: true });
    pickTo(target);
  } else useChanges.setState({ selection: undefined });

  const press = new AbortController();
  const follow = ({ clientX, clientY }: MouseEvent) => {
    if (isOnNumbers || getSelection()?.isCollapsed === false) pickTo(document.elementFromPoint(clientX, clientY));
  };
  window.addEventListener("pointermove", follow, { signal: press.signal });
  window.addEventListener("pointerup", follow, { signal: press.signal });
  for (const type of ["pointerup", "pointercancel"])
    window.addEventListener(type, () => press.abort(), { signal: press.signal });
}
