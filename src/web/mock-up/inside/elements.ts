import type { Box, Point } from "../../../model/board/geometry.ts";
import { INDEX_ATTRIBUTE } from "../marks.ts";
import type { Found, Step } from "../protocol.ts";

const handles = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
let lastMade = 0;

function enrol(element: Element, handle: number): number {
  handles.set(element, handle);
  elements.set(handle, new WeakRef(element));
  return handle;
}

/** Takes the mark off before any script of the mock-up sees it, so that no copy can pass for the original. */
export function claim(element: Element): void {
  const mark = element.getAttribute(INDEX_ATTRIBUTE);
  if (mark === null) return;
  element.removeAttribute(INDEX_ATTRIBUTE);
  if (!elements.has(Number(mark))) enrol(element, Number(mark));
}

/** With those in the shadow roots that the source declares, which no observer sees being filled. */
export function claimAll(root: ParentNode): void {
  for (const element of root.querySelectorAll("*")) {
    claim(element);
    if (element.shadowRoot) claimAll(element.shadowRoot);
  }
}

export function elementOf(handle: number): Element | undefined {
  const element = elements.get(handle)?.deref();
  return element?.isConnected ? element : undefined;
}

export function parentOf(element: Element): Element | undefined {
  const { parentNode } = element;
  return parentNode instanceof ShadowRoot ? parentNode.host : (element.parentElement ?? undefined);
}

export const lineage = (element: Element | undefined): Element[] =>
  element ? [element, ...lineage(parentOf(element))] : [];

/** The element itself, or its nearest ancestor in the source. */
export const sourceOf = (element: Element | undefined): Element | undefined =>
  lineage(element).find((each) => (handles.get(each) ?? -1) >= 0);

export function boxOf(element: Element): Box | undefined {
  const { x, y, width, height } = element.getBoundingClientRect();
  return width > 0 || height > 0 ? { x, y, width, height } : undefined;
}

const clip = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}…` : text);

function describe(element: Element): string {
  const attributes = ["id", "class", "aria-label", "alt"].flatMap((name) => {
    const value = element.getAttribute(name);
    return value ? ` ${name}="${clip(value, 40)}"` : [];
  });
  // biome-ignore lint/performance/useDomNodeTextContent: only what is on show, which the person has seen.
  const words = element instanceof HTMLElement ? element.innerText : (element.textContent ?? "");
  return clip(
    `<${element.localName}${attributes.join("")}> ${clip(words.replace(/\s+/g, " ").trim(), 100)}`,
    280,
  ).trim();
}

export function foundOf(element: Element | undefined): Found | undefined {
  const box = element && boxOf(element);
  const source = sourceOf(element);
  if (!element || !box || !source) return undefined;
  return {
    handle: handles.get(element) ?? enrol(element, --lastMade),
    source: { index: handles.get(source) ?? 0, tag: source.localName },
    made: source === element ? undefined : describe(element),
    box,
  };
}

export function elementAt({ x, y }: Point): Element | undefined {
  let element = document.elementFromPoint(x, y);
  for (let inner = element; inner; ) {
    element = inner;
    inner = element.shadowRoot?.elementFromPoint(x, y) ?? null;
    if (inner === element || inner?.getRootNode() !== element.shadowRoot) break;
  }
  return element ? deafAt(element, { x, y }) : undefined;
}

/** The browser passes over what takes no mouse, such as a disabled button. So do we, if it only lies over the rest. */
function deafAt(parent: Element, point: Point): Element {
  const child = childrenOf(parent).findLast((each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    if (point.x < left || point.x >= right || point.y < top || point.y >= bottom) return false;
    const { pointerEvents, position, visibility, opacity } = getComputedStyle(each);
    return pointerEvents === "none" && !/absolute|fixed/.test(position) && visibility === "visible" && opacity !== "0";
  });
  return child instanceof HTMLElement ? deafAt(child, point) : parent;
}

const childrenOf = (element: Element | undefined) => [...((element?.shadowRoot ?? element)?.children ?? [])];

/** Elements that take no room are passed over. */
export function elementBeside(element: Element, step: Step): Element | undefined {
  if (step === "parent") return lineage(parentOf(element)).find(boxOf);
  if (step === "child") return childrenOf(element).find(boxOf);
  const siblings = childrenOf(parentOf(element));
  const place = siblings.indexOf(element);
  return step === "next" ? siblings.slice(place + 1).find(boxOf) : siblings.slice(0, place).findLast(boxOf);
}

export function scrollAt(point: Point, { x, y }: Point): void {
  const scrolls = (element: Element) => {
    if (!/auto|scroll/.test(getComputedStyle(element).overflow)) return false;
    const { scrollLeft, scrollTop } = element;
    element.scrollBy({ left: x, top: y, behavior: "instant" });
    return element.scrollLeft !== scrollLeft || element.scrollTop !== scrollTop;
  };
  if (!lineage(elementAt(point)).some(scrolls)) scrollBy({ left: x, top: y, behavior: "instant" });
}
