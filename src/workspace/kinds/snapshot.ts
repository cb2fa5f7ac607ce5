import { isUtf8 } from "node:buffer";
import { type BigIntStats, readFileSync } from "node:fs";
import { BoardFile } from "../../model/board/file.ts";
import type { TextChange } from "../../model/change/text.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { Refusal, systemReason } from "../../model/errors.ts";
import { type DocumentKind, KINDS, kindOf, kindOfPath } from "../../model/kinds.ts";
import { plainText, toPlainChange } from "../../model/page/endings.ts";
import { countLineBreaks } from "../../model/text.ts";
import { type OnDisk, versionOf } from "../disk/disk.ts";
import { EncodedText } from "./encoded-text.ts";

/** One version of a document. */
export class Snapshot {
  readonly path: DocumentPath;
  readonly version: Version;
  readonly kind: DocumentKind;
  /** Roughly what it costs to keep. */
  readonly size: number;
  /** The content of a kind that is not text. Its `text` is then empty. */
  readonly bytes?: Buffer;
  /** Set for a kind that stays on disk. Its `bytes` are then empty too. */
  onDisk?: OnDisk;
  #text?: string;
  #encoded?: EncodedText;
  #plain?: string;
  #boardFile?: BoardFile;
  #notABoard?: Refusal;

  constructor(path: DocumentPath, content: string | Buffer | EncodedText, version?: Version) {
    this.path = path;
    if (content instanceof EncodedText) this.#encoded = content;
    else if (typeof content === "string") this.#text = content;
    else [this.bytes, this.#text] = [content, ""];
    this.version = version ?? (content instanceof EncodedText ? content.version : versionOf(content));
    this.size = content instanceof EncodedText ? content.byteLength : content.length;
    this.kind = kindOf(path, () => this.text);
  }

  static ofFile(path: DocumentPath, onDisk: OnDisk, version: Version): Snapshot {
    return Object.assign(new Snapshot(path, Buffer.alloc(0), version), { onDisk });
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
    if (this.#notABoard) throw this.#notABoard;
    try {
      this.#boardFile ??= BoardFile.parse(this.text);
    } catch (error) {
      if (error instanceof Refusal) this.#notABoard = Refusal.from(error, `${this.path}: `);
      throw this.#notABoard ?? error;
    }
    return this.#boardFile;
  }

  /** Takes over the parsed board of the version before, once that has been brought up to this one. */
  inheritBoard(previous: Snapshot): void {
    this.#boardFile = previous.#boardFile;
    previous.#boardFile = undefined;
  }
}

/** As `toPlainChange`, but between two plain texts it looks at none of what may be tens of thousands of hunks. */
export const plainChangeBetween = (before: Snapshot, after: Snapshot, change: TextChange): TextChange =>
  before.plain === before.text && after.plain === after.text ? change : toPlainChange(before.text, change);

export function checkSize(path: DocumentPath, bytes: number): void {
  const limit = KINDS[kindOfPath(path)].maxBytes;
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
    if (!utf16 && !binary) [this.bestReading, this.line] = [reading, line];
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

export function decodeUtf8(path: DocumentPath, bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new NotText(path, bytes);
  return bytes.toString();
}

/** What history cannot keep a copy of could not be undone, so it is not edited here (W9). */
export function checkEditable({ path, kind, text }: Snapshot): void {
  const { editable, historyBytes } = KINDS[kind];
  if (!editable) throw new Refusal("READ_ONLY", `onlythis only reads ${path}.`);
  if (text.length > historyBytes / 3 && Buffer.byteLength(text) > historyBytes)
    throw new Refusal("READ_ONLY", `${path} is too large for history, so onlythis only reads it.`);
}
