import { type Input, NodeType, Parser, type PartialParse, type SyntaxNode, Tree, TreeFragment } from "@lezer/common";
import type { MarkdownParser } from "@lezer/markdown";
import { type EditedBlocks, editedBlocks, endsAtBlankLine } from "./edited-blocks.ts";

export interface Chunk {
  tree: Tree;
  /** From its start to the next chunk's. */
  span: number;
  /** From its start to the end of the text that decided where it ends. */
  reach: number;
}

/** The chunk that starts at `from` and ends at `limit` or soon after, if that can be told without the parser. */
export type QuickReader = (input: Input, from: number, limit: number) => Chunk | undefined;

const finished = new WeakMap<object, Chunk>();
/** How far each whole tree was asked for. Code in a block that goes on past there is not parsed. */
const parsedTo = new WeakMap<Tree, number>();

/** It has a name, because highlighting would step through every child of an anonymous node. */
export const CHUNK = NodeType.define({ id: 0, name: "Chunk" });

const groupOf = (blocks: SyntaxNode[]): Tree =>
  new Tree(
    CHUNK,
    blocks.map((block) => block.toTree()),
    blocks.map((block) => block.from),
    blocks.at(-1)?.to ?? 0,
  );

/**
 * Markdown's parser walks every block of a page on every edit, which is too slow for a long one. This groups top-level
 * blocks into `Chunk` nodes and takes the untouched ones over whole.
 */
export class ChunkedParser extends Parser {
  readonly inner: MarkdownParser;
  readonly chunkSize: number;
  readonly quickly: QuickReader | undefined;

  constructor(inner: MarkdownParser, chunkSize = 3000, quickly?: QuickReader) {
    super();
    this.quickly = quickly;
    this.inner = inner;
    this.chunkSize = chunkSize;
  }

  createParse(input: Input, fragments: readonly TreeFragment[]): PartialParse {
    const opensWithRule = input.read(0, Math.min(3, input.length)) === "---";
    const isCutAtTop = fragments[0]?.openStart;
    const usable = opensWithRule || isCutAtTop ? fragments.map(withoutFirstBlock) : fragments;
    const mayBecomeFrontMatter =
      opensWithRule && fragments[0]?.tree.topNode.firstChild?.firstChild?.name !== "FrontMatter";
    return new ChunkedParse(this, input, usable, mayBecomeFrontMatter ? undefined : editedBlocks(input, fragments));
  }
}

/** An edit far below a rule at the very top can make front matter of it, and a first block may have lost its indent. */
const withoutFirstBlock = (old: TreeFragment): TreeFragment =>
  old.from > 0 ? old : new TreeFragment(1, old.to, old.tree, old.offset, true, old.openEnd);

/** The chunks of earlier trees that no edit has touched, by where they start now, in order. */
function untouchedChunks(fragments: readonly TreeFragment[]): Map<number, Chunk> {
  const chunks = new Map<number, Chunk>();
  for (const { tree, from, to, offset } of fragments)
    for (const [index, child] of tree.children.entries()) {
      const chunk = finished.get(child);
      if (!chunk) continue;
      const start = (tree.positions[index] ?? 0) - offset;
      // At the very top `---` means something else, so no chunk may move to it or away from it.
      const staysOnItsSide = offset === 0 || (start > 0 && start + offset > 0);
      if (staysOnItsSide && start >= from && start + chunk.reach < to) chunks.set(start, chunk);
    }
  return chunks;
}

class ChunkedParse implements PartialParse {
  stoppedAt: number | null = null;
  readonly #parser: ChunkedParser;
  readonly #input: Input;
  readonly #fragments: readonly TreeFragment[];
  #edited: EditedBlocks | undefined;
  #untouched: Map<number, Chunk> | undefined;
  readonly #chunks: Tree[] = [];
  readonly #starts: number[] = [];
  /** Where the next chunk starts: at the line of a top-level block. */
  #position = 0;
  #current: { parse: PartialParse; limit: number } | undefined;

  constructor(parser: ChunkedParser, input: Input, fragments: readonly TreeFragment[], edited?: EditedBlocks) {
    this.#parser = parser;
    this.#input = input;
    this.#fragments = fragments;
    this.#edited = edited;
  }

  get parsedPos(): number {
    return this.#current?.parse.parsedPos ?? this.#position;
  }

  stopAt(position: number): void {
    this.stoppedAt = position;
    const parse = this.#current?.parse;
    if (parse && position < (parse.stoppedAt ?? Number.POSITIVE_INFINITY)) parse.stopAt(position);
  }

  advance(): Tree | null {
    const mended = this.#edited && this.#mend(this.#edited);
    if (mended) return mended;
    this.#edited = undefined;
    this.#untouched ??= untouchedChunks(this.#fragments);
    if (!this.#current) {
      const end = this.stoppedAt ?? Number.POSITIVE_INFINITY;
      for (let chunk = this.#nextUntouched(); chunk && this.#position <= end; chunk = this.#nextUntouched())
        this.#add(chunk);
      if (this.#position > end) return this.#finish();
      const chunk = this.#parser.quickly?.(this.#input, this.#position, this.#nextLimit());
      if (chunk) {
        finished.set(chunk.tree, chunk);
        this.#add(chunk);
        return this.#position < this.#input.length ? null : this.#finish();
      }
    }
    const { parse, limit } = this.#current ?? this.#start(this.#nextLimit());
    const tree = parse.advance();
    if (!tree) return null;
    this.#current = undefined;

    const blocks = tree.topNode.getChildren("Block");
    if (limit >= Math.min(this.#input.length, this.stoppedAt ?? Number.POSITIVE_INFINITY)) {
      this.#add({ tree: groupOf(blocks), span: tree.length });
      // They say how far nested code was parsed. Without them, code that was cut short would be reused as it is.
      return this.#finish(tree.propValues);
    }
    // The last block may go on past the limit, so it starts the next chunk.
    const last = blocks.pop();
    if (!last || blocks.length === 0) {
      this.#start(
        Math.max(limit + 7 * (limit - this.#position), this.#position + tree.length + this.#parser.chunkSize),
      );
      return null;
    }
    const chunk = {
      tree: groupOf(blocks),
      span: this.#input.read(this.#position, this.#position + last.from).lastIndexOf("\n") + 1,
      reach: this.#endOfNextLine(this.#position + last.to) - this.#position,
    };
    finished.set(chunk.tree, chunk);
    this.#add(chunk);
    return null;
  }

  /** The old tree with only the edited blocks parsed again, if they end as they did. Most keys need no more. */
  #mend({ from, to, growth, indexes: { chunk, first, next } }: EditedBlocks): Tree | undefined {
    const old = this.#fragments[0]?.tree as Tree;
    const reach = (parsedTo.get(old) ?? Number.NEGATIVE_INFINITY) + growth;
    if (reach < (this.stoppedAt ?? this.#input.length) || reach < to || to - from > this.#parser.chunkSize)
      return undefined;
    const parse = this.#parse(from, to, to);
    let tree: Tree | null = null;
    while (!tree) tree = parse.advance();
    const blocks = tree.topNode.getChildren("Block");
    const last = blocks.at(-1);
    if (!last || from + last.to !== to || !endsAtBlankLine(last)) return undefined;

    const shifted = (positions: readonly number[], first: number) =>
      positions.map((at, index) => (index < first ? at : at + growth));
    const before = old.children[chunk] as Tree;
    const starts = blocks.map((block) => from + block.from - (old.positions[chunk] ?? 0));
    const after = new Tree(
      CHUNK,
      before.children.toSpliced(first, next - first, ...blocks.map((block) => block.toTree())),
      shifted(before.positions, next).toSpliced(first, next - first, ...starts),
      before.length + growth,
    );
    const known = finished.get(before);
    if (known) finished.set(after, { tree: after, span: known.span + growth, reach: known.reach + growth });
    // The only one there is says how far nested code was parsed.
    const props = old.propValues.map(([prop, at]): [typeof prop, number] => [prop, at + growth]);
    const whole = new Tree(
      old.type,
      old.children.with(chunk, after),
      shifted(old.positions, chunk + 1),
      old.length + growth,
      props,
    );
    parsedTo.set(whole, reach);
    return whole;
  }

  #nextUntouched(): Chunk | undefined {
    return this.#untouched?.get(this.#position);
  }

  /** Ending where an untouched chunk starts lets all the rest be taken over. */
  #nextLimit(): number {
    const { chunkSize } = this.#parser;
    for (const start of this.#untouched?.keys() ?? [])
      if (start > this.#position && start < this.#position + 2 * chunkSize) return start;
    return this.#position + chunkSize;
  }

  /** Whether a line starts a table depends on the line after it. */
  #endOfNextLine(position: number): number {
    let end = position;
    for (let breaks = 0; breaks < 2 && end < this.#input.length; ) {
      const text = this.#input.chunk(end);
      const found = text.indexOf("\n");
      end += found < 0 ? text.length : found + 1;
      if (found >= 0) breaks++;
    }
    return end;
  }

  #start(limit: number): { parse: PartialParse; limit: number } {
    this.#current = { parse: this.#parse(this.#position, limit, Math.min(limit, this.stoppedAt ?? limit)), limit };
    return this.#current;
  }

  #parse(start: number, limit: number, stop: number): PartialParse {
    // Inside a chunk, old blocks are reused one by one. That goes on to a fragment's end, so they are cut at the limit.
    const fragments = this.#fragments
      .filter(({ from, to }) => from < limit && to > start)
      .map(
        (old) =>
          new TreeFragment(
            old.from,
            Math.min(old.to, limit),
            old.tree,
            old.offset,
            old.openStart,
            old.openEnd || old.to > limit,
          ),
      );
    const parse = this.#parser.inner.startParse(this.#input, fragments, [{ from: start, to: this.#input.length }]);
    parse.stopAt(stop);
    return parse;
  }

  #add({ tree, span }: Omit<Chunk, "reach">): void {
    if (tree.length > 0) {
      this.#chunks.push(tree);
      this.#starts.push(this.#position);
    }
    this.#position += span;
  }

  #finish(props?: Tree["propValues"]): Tree {
    const top = this.#parser.inner.nodeSet.types.find((type) => type.isTop) ?? NodeType.none;
    const tree = new Tree(top, this.#chunks, this.#starts, this.#position, props);
    parsedTo.set(tree, this.stoppedAt ?? this.#position);
    return tree;
  }
}
