import { isUtf8 } from "node:buffer";
import { type BigIntStats, readFileSync } from "node:fs";
import { diffBoards } from "../../model/board/change.ts";
import { BoardFile } from "../../model/board/file.ts";
import type { BoardChange } from "../../model/board/types.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { Refusal, systemReason, unlessRefused } from "../../model/errors.ts";
import { type DocumentKind, kindOf, kindOfPath } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import { plainText } from "../../model/page/endings.ts";
import { countLineBreaks } from "../../model/text.ts";
import { versionOf } from "./disk.ts";
import { EncodedText } from "./encoded-text.ts";

/** One version of a document. */
export class Snapshot {
  readonly path: DocumentPath;
  readonly version: Version;
  readonly kind: DocumentKind;
  /** Roughly what it costs to keep. */
  readonly size: number;
  #text?: string;
  #encoded?: EncodedText;
  #plain?: string;
  #boardFile?: BoardFile;

  constructor(path: DocumentPath, content: string | EncodedText, version?: Version) {
    this.path = path;
    if (typeof content === "string") this.#text = content;
    else this.#encoded = content;
    this.version = version ?? (typeof content === "string" ? versionOf(content) : content.version);
    this.size = typeof content === "string" ? content.length : content.byteLength;
    this.kind = kindOf(path, () => this.text);
  }

  /** As on disk, with its BOM and line endings. */
  get text(): string {
    this.#text ??= String(this.#encoded);
    return this.#text;
  }

  get encoded(): EncodedText {
    this.#encoded ??= EncodedText.of(this.text);
    return this.#encoded;
  }

  get plain(): string {
    this.#plain ??= plainText(this.text);
    return this.#plain;
  }

  get boardFile(): BoardFile {
    try {
      this.#boardFile ??= BoardFile.parse(this.text);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.code, `${this.path}: ${error.message}`) : error;
    }
    return this.#boardFile;
  }

  /** Takes over the parsed board of the version before, once that has been brought up to this one. */
  inheritBoard(previous: Snapshot): void {
    this.#boardFile = previous.#boardFile;
    previous.#boardFile = undefined;
  }
}

/** What differs between two versions of a board; undefined when either cannot be read as one. */
export function boardChangeBetween(before: Snapshot, after: Snapshot): BoardChange | undefined {
  if (after.kind !== "board") return undefined;
  return unlessRefused(() => diffBoards(before.boardFile.board, after.boardFile.board));
}

export function checkSize(path: DocumentPath, bytes: number): void {
  const kind = kindOfPath(path);
  const limit = kind === "board" || kind === "drawing" ? LIMITS.boardBytes : LIMITS.pageBytes;
  if (bytes > limit)
    throw new Refusal("TOO_LARGE", `${path} would pass the limit of ${limit / 2 ** 20} MB for its kind.`, "Split it.");
}

/** A file that is not UTF-8. It carries a best reading, to show beside the cause (W4). */
export class NotText extends Refusal {
  readonly bestReading?: string;

  constructor(path: DocumentPath, bytes: Buffer) {
    const reading = bytes.toString();
    const utf16 = bytes.length > 1 && [0xfffe, 0xfeff].includes(bytes.readUInt16BE(0));
    const binary = !utf16 && bytes.includes(0);
    const line = 1 + countLineBreaks(reading, 0, reading.indexOf("\uFFFD"));
    const cause = utf16 ? "is saved as UTF-16" : binary ? "is not a text file" : `is not UTF-8: see line ${line}`;
    super("UNREADABLE", `${path} ${cause}.`, binary ? undefined : "Save it as UTF-8; until then it is left untouched.");
    if (!utf16 && !binary) this.bestReading = reading;
  }
}

export function readBytes(path: DocumentPath, real: string, stats: BigIntStats): Buffer {
  if (stats.isDirectory()) throw new Refusal("INVALID", `${path || "."} is a folder.`, "Name a file in it.");
  if (!stats.isFile()) throw new Refusal("UNREADABLE", `${path} is not an ordinary file.`);
  checkSize(path, Number(stats.size));
  try {
    return readFileSync(real);
  } catch (error) {
    throw new Refusal("UNREADABLE", `${path} cannot be read (${systemReason(error)}).`);
  }
}

export function decode(path: DocumentPath, bytes: Buffer, version: Version): Snapshot {
  if (!isUtf8(bytes) || (kindOfPath(path) === "text" && bytes.includes(0))) throw new NotText(path, bytes);
  return new Snapshot(path, bytes.toString(), version);
}
