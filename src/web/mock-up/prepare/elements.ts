import { defaultTreeAdapter, type DefaultTreeAdapterTypes as Tree } from "parse5";
import type { Range } from "../../../model/text.ts";

/** An element, as a passage of the source. */
export interface SourceElement extends Range {
  tag: string;
}

export const childElements = ({ childNodes }: Tree.ParentNode): Tree.Element[] =>
  childNodes.filter(defaultTreeAdapter.isElementNode);

const shownNodes = (element: Tree.Element): Tree.ChildNode[] =>
  "content" in element && attribute(element, "shadowrootmode") === "open"
    ? (element as Tree.Template).content.childNodes
    : element.childNodes;

/**
 * The elements of a parsed document with their passages, children first. A passage covers all that its element holds,
 * also where tags are missing or out of order. A template's content is left out, since only a script can put it on
 * show, unless it declares a shadow root.
 */
export function passagesOf(root: Tree.Element, plain: string): Map<Tree.Element, SourceElement> {
  const passages = new Map<Tree.Element, SourceElement>();
  const startTags = new Set<number>();

  function visit(node: Tree.ChildNode): Range | undefined {
    const isElement = defaultTreeAdapter.isElementNode(node);
    const at = node.sourceCodeLocation;
    // The parser opens a formatting element again after a misplaced end tag, and gives it the first one's place.
    const own = at && !(isElement && startTags.has(at.startOffset)) ? at : undefined;
    if (own && isElement) startTags.add(own.startOffset);
    let from = own?.startOffset ?? plain.length;
    let to = own?.endOffset ?? 0;
    for (const child of isElement ? shownNodes(node) : []) {
      const range = visit(child);
      from = Math.min(from, range?.from ?? from);
      to = Math.max(to, range?.to ?? to);
    }
    while (from < to && /\s/.test(plain.charAt(to - 1))) to--;
    while (from < to && /\s/.test(plain.charAt(from))) from++;
    if (from >= to) return undefined;
    if (isElement) passages.set(node, { tag: node.tagName, from, to });
    return { from, to };
  }

  visit(root);
  return passages;
}

export const attribute = ({ attrs }: Tree.Element, name: string) => attrs.find((each) => each.name === name)?.value;

export function setAttribute(element: Tree.Element, name: string, value?: string): void {
  element.attrs = element.attrs.filter((each) => each.name !== name);
  if (value !== undefined) element.attrs.push({ name, value });
}
