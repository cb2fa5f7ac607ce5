import { type Input, NodeProp, NodeType, type PartialParse, Tree, type TreeBuffer } from "@lezer/common";

// The library takes about 2 kB for each item of a list, so a page of nothing but items would fill the heap. A tree holds
// no text and never changes, so items of the same shape can be one object.

const SHORTEST_PAGE = 100_000;
const LONGEST_BLOCK = 2000;
const MOST_SHAPES = 20_000;

const GROUP_SIZE = 256;
/** It has no name, so a cursor goes through it. It is not the library's own, which that would take apart again. */
const GROUP = NodeType.define({ id: 0 });

interface Children {
  children: Tree[];
  positions: number[];
}

/** What the library's parse has, though its types leave it out. */
interface BlockParse extends PartialParse {
  block: Children;
  finishContext(): void;
}

/** A page is parsed in many chunks. */
const shapesOfPages = new WeakMap<Input, Map<string, Tree>>();

function shapeOf(tree: Tree | TreeBuffer): string {
  if ("buffer" in tree) return `[${tree.buffer.join()}]`;
  const children = tree.children.map((child, index) => `${tree.positions[index]}:${shapeOf(child)}`);
  return `${tree.type.id} ${tree.length} ${tree.prop(NodeProp.contextHash)}(${children.join()})`;
}

/** The library would put every few of them under a node of their own, which is as large as an item. */
function inGroups({ children, positions }: Children): Children {
  const groups: Children = { children: [], positions: [] };
  for (let first = 0; first < children.length; first += GROUP_SIZE) {
    const [own, start] = [children.slice(first, first + GROUP_SIZE), positions[first] ?? 0];
    const places = positions.slice(first, first + GROUP_SIZE).map((at) => at - start);
    const length = (places.at(-1) ?? 0) + (own.at(-1)?.length ?? 0);
    groups.children.push(new Tree(GROUP, own, places, length, own[0]?.propValues));
    groups.positions.push(start);
  }
  return groups;
}

export function sharingBlocks(given: PartialParse, input: Input): PartialParse {
  if (input.length < SHORTEST_PAGE) return given;
  const parse = given as BlockParse;
  const shapes = shapesOfPages.get(input) ?? new Map<string, Tree>();
  shapesOfPages.set(input, shapes);
  const { finishContext } = parse;
  parse.finishContext = () => {
    if (parse.block.children.length > GROUP_SIZE) Object.assign(parse.block, inGroups(parse.block));
    finishContext.call(parse);
    const { children } = parse.block;
    const last = children.at(-1);
    if (last?.type.name !== "ListItem" || last.length > LONGEST_BLOCK) return;
    const shape = shapeOf(last);
    const known = shapes.get(shape);
    if (known) children[children.length - 1] = known;
    else if (shapes.size < MOST_SHAPES) shapes.set(shape, last);
  };
  return parse;
}
