import { createHash, type Hash } from "node:crypto";
import { applyChange, fits, hunkEnd, shiftChange, type TextChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { versionFrom } from "../disk/disk.ts";

interface Chunk {
  text: string;
  bytes: Buffer;
}

const CHUNK_CHARACTERS = 32 * 1024;

function chunksOf(text: string, size: number): Chunk[] {
  // Half of a surrogate pair would be saved as U+FFFD, and the file would differ from what history says it is.
  if (!text.isWellFormed())
    throw new Refusal("INVALID", "The text holds half of a surrogate pair.", "Send whole characters.");
  const chunks: Chunk[] = [];
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = text.length - from < 2 * size ? text.length : from + size;
    if (/[\uD800-\uDBFF]/.test(text[to - 1] ?? "")) to++;
    chunks.push({ text: text.slice(from, to), bytes: Buffer.from(text.slice(from, to)) });
  }
  return chunks;
}

/**
 * A text with its UTF-8 bytes, in chunks. A change encodes only the chunks that it touches and hashes only from the first
 * of those on. Joining, encoding and hashing a large board whole took twice as long as writing it.
 */
export class EncodedText {
  readonly #chunks: Chunk[];
  /** The hash of all the bytes up to the end of each chunk, for as many as have been worked out. */
  readonly #hashes: Hash[];
  readonly #chunkSize: number;

  private constructor(chunks: Chunk[], hashes: Hash[], chunkSize: number) {
    this.#chunks = chunks;
    this.#hashes = hashes;
    this.#chunkSize = chunkSize;
  }

  static of(text: string, chunkSize = CHUNK_CHARACTERS): EncodedText {
    return new EncodedText(chunksOf(text, chunkSize), [], chunkSize);
  }

  get buffers(): Buffer[] {
    return this.#chunks.map(({ bytes }) => bytes);
  }

  get byteLength(): number {
    return this.#chunks.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  get version(): Version {
    const soFar = () => this.#hashes.at(-1)?.copy() ?? createHash("sha256");
    for (const { bytes } of this.#chunks.slice(this.#hashes.length)) this.#hashes.push(soFar().update(bytes));
    return versionFrom(soFar());
  }

  toString(): string {
    return this.#chunks.map(({ text }) => text).join("");
  }

  with(change: TextChange): EncodedText {
    const chunks: Chunk[] = [];
    const old = this.#chunks.length > 0 ? this.#chunks : [{ text: "", bytes: Buffer.alloc(0) }];
    let [start, applied, reached] = [0, 0, 0];
    let stretch = "";
    for (const chunk of old) {
      stretch += chunk.text;
      const end = start + stretch.length;
      while ((change[reached]?.at ?? Infinity) <= end) reached++;
      const hunks = change.slice(applied, reached);
      if (hunks.some((hunk) => hunkEnd(hunk) > end)) continue;
      const local = shiftChange(hunks, -start);
      if (!fits(stretch, local)) break;
      chunks.push(...(local.length === 0 ? [chunk] : chunksOf(applyChange(stretch, local), this.#chunkSize)));
      [start, applied, stretch] = [end, reached, ""];
    }
    if (applied < change.length) throw new Refusal("INVALID", "The change does not fit the document.");
    const differsAt = this.#chunks.findIndex((chunk, index) => chunk !== chunks[index]);
    return new EncodedText(chunks, this.#hashes.slice(0, differsAt < 0 ? undefined : differsAt), this.#chunkSize);
  }
}
