import { applyChange, type Hunk, hunkEnd, type TextChange } from "../change/text.ts";
import { NEEDLE_REACH, Needles } from "../needles.ts";
import { firstWhere } from "../text.ts";
import type { Work } from "../work.ts";

/** Up to so many searches of the whole text cost less than one pass for all of them. */
const FEW_SEARCHES = 16;
const BLOCK = 4096;
/** A string that is in more blocks than this is searched for in the whole text. */
const MOST_BLOCKS = 64;

/**
 * A text that is edited many times, and searched between the edits for strings that are known beforehand. It is kept in
 * blocks, with a note of those in which each string may start, so that neither an edit nor a search reads all of it.
 */
export class PatchedText {
  readonly #blocks: string[] = [];
  /** Where each block starts, and then where the last one ends. */
  readonly #starts: Int32Array;
  readonly #blocksOf = new Map<number, Set<number>>();
  readonly #names = new Map<string, number>();
  #needles: Needles | undefined;
  #whole: string | undefined;

  private constructor(text: string, size: number) {
    do this.#blocks.push(text.slice(this.#blocks.length * size, (this.#blocks.length + 1) * size));
    while (this.#blocks.length * size < text.length);
    this.#starts = Int32Array.from({ length: this.#blocks.length + 1 }, (_, block) =>
      Math.min(block * size, text.length),
    );
    this.#whole = text;
  }

  static *of(text: string, sought: string[], size = BLOCK): Work<PatchedText> {
    const patched = new PatchedText(text, size);
    if (sought.length <= FEW_SEARCHES) return patched;
    const needles = new Needles(sought);
    patched.#needles = needles;
    for (const [index, each] of sought.entries()) patched.#names.set(each, needles.names[index] as number);
    for (let from = 0; from < text.length; from += 16 * size) {
      yield;
      const to = Math.min(text.length, from + 16 * size + NEEDLE_REACH);
      needles.scan(text, (name, at) => patched.#note(name, Math.floor(at / size)), from, to);
    }
    return patched;
  }

  toString(): string {
    this.#whole ??= this.#blocks.join("");
    return this.#whole;
  }

  /** Undefined unless the text has it exactly once. */
  onlyPlaceOf(part: string): number | undefined {
    const name = this.#names.get(part);
    const blocks = name === undefined ? undefined : (this.#blocksOf.get(name) ?? new Set<number>());
    const stretches =
      blocks && blocks.size <= MOST_BLOCKS
        ? Array.from(blocks, (block) => ({
            start: this.#startOf(block),
            text: this.#slice(this.#startOf(block), this.#startOf(block + 1) + part.length - 1),
          }))
        : [{ start: 0, text: String(this) }];
    let only: number | undefined;
    for (const { start, text } of stretches)
      for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
        if (only !== undefined) return undefined;
        only = start + at;
      }
    return only;
  }

  apply(change: TextChange): void {
    if (this.#needles) for (const hunk of change.toReversed()) this.#replace(hunk);
    else this.#whole = applyChange(String(this), change);
  }

  /** The new text joins the block in which the hunk starts, so no other character changes blocks. */
  #replace(hunk: Hunk): void {
    const { at, insert } = hunk;
    const [blocks, starts, end, first] = [this.#blocks, this.#starts, hunkEnd(hunk), this.#blockAt(at)];
    for (let block = first; block === first || this.#startOf(block) < end; block++) {
      const [text, start] = [blocks[block] as string, this.#startOf(block)];
      blocks[block] = (block === first ? text.slice(0, at - start) + insert : "") + text.slice(end - start);
    }
    const growth = insert.length - hunk.remove.length;
    for (let block = first + 1; block < starts.length; block++)
      starts[block] = Math.max(starts[block] as number, end) + growth;
    this.#whole = undefined;
    const from = Math.max(0, at - NEEDLE_REACH);
    const around = this.#slice(from, at + insert.length + NEEDLE_REACH);
    this.#needles?.scan(around, (name, offset) => this.#note(name, this.#blockAt(from + offset)));
  }

  #note(name: number, block: number): void {
    const blocks = this.#blocksOf.get(name);
    if (!blocks) this.#blocksOf.set(name, new Set([block]));
    else if (blocks.size <= MOST_BLOCKS) blocks.add(block);
  }

  #startOf(block: number): number {
    return this.#starts[block] as number;
  }

  /** The last block that starts at or before the offset. */
  #blockAt(offset: number): number {
    return firstWhere(this.#blocks.length, (block) => this.#startOf(block) > offset) - 1;
  }

  #slice(from: number, to: number): string {
    let text = "";
    for (let block = this.#blockAt(from); block < this.#blocks.length && this.#startOf(block) < to; block++)
      text += this.#blocks[block]?.slice(Math.max(0, from - this.#startOf(block)), to - this.#startOf(block));
    return text;
  }
}
