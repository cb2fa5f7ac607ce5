import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const [BYTE, UNIT, END] = [0, 1, 2];

const damaged = () =>
  new Refusal("UNREADABLE", "The drawing's compressed scene is damaged.", "Open and save it in Obsidian.");

function bitReader(base64: string): (count: number) => number {
  let at = 0;
  let digit = 0;
  let left = 0;
  return (count) => {
    let value = 0;
    for (let bit = 0; bit < count; bit++) {
      if (left === 0) {
        digit = ALPHABET.indexOf(base64[at++] ?? "=");
        if (digit < 0) throw damaged();
        left = 6;
      }
      value |= ((digit >> --left) & 1) << bit;
    }
    return value;
  };
}

/**
 * Reads lz-string's base64 form, in which Obsidian keeps a scene. That library has no bound on its output, which can
 * grow with the square of the input, so one small file could take all of the daemon's memory.
 */
export function decompressScene(base64: string, limit: number): string {
  const read = bitReader(base64);
  let output = new Uint16Array(1024);
  let size = 0;
  const reserve = (count: number) => {
    if (size + count > limit) throw new Refusal("TOO_LARGE", `The drawing unpacks to over ${limit / 2 ** 20} MB.`);
    if (size + count <= output.length) return;
    const larger = new Uint16Array(Math.min(limit, 2 * (size + count)));
    larger.set(output);
    output = larger;
  };
  // Each word of the dictionary is a stretch of the output. The first three codes are not words.
  const starts = [0, 0, 0];
  const lengths = [0, 0, 0];
  const define = (start: number, length: number) => {
    starts.push(start);
    lengths.push(length);
  };

  for (let previous = -1; ; ) {
    const code = read(32 - Math.clz32(starts.length));
    if (code === END) return new TextDecoder("utf-16le", { ignoreBOM: true }).decode(output.subarray(0, size));
    const start = size;
    const isLiteral = code === BYTE || code === UNIT;
    if (isLiteral) define(start, 1);
    if (previous >= 0) define(previous, start - previous + 1);
    const [from, length] = isLiteral ? [start, 1] : [starts[code], lengths[code]];
    if (from === undefined || length === undefined) throw damaged();
    reserve(length);
    if (isLiteral) output[size++] = read(code === BYTE ? 8 : 16);
    else for (let at = from; at < from + length; at++) output[size++] = output[at] ?? 0;
    previous = start;
  }
}

/** A drawing as Obsidian's Excalidraw plugin keeps it: a scene in a code fence, after a Markdown copy of its texts. */
export function readObsidianDrawing(markdown: string): { scene: string; notes: string } {
  const plain = markdown.replace(/\r\n?/g, "\n");
  // The last one, because a text element may itself hold such a heading.
  const fence = [...plain.matchAll(/^#{1,2} Drawing\s+```(compressed-json|json)[ \t]*\n/gm)].at(-1);
  const start = fence ? fence.index + fence[0].length : 0;
  const end = plain.indexOf("\n```", start);
  if (!fence || end === -1) {
    throw new Refusal(
      "UNREADABLE",
      'The drawing has no "Drawing" section with a scene.',
      "Open and save it in Obsidian.",
    );
  }
  const body = plain.slice(start, end);
  const before = plain.slice(0, start);
  return {
    // Leading newlines make a fault's line number count from the top of the file.
    scene:
      fence[1] === "json"
        ? before.replace(/[^\n]+/g, "") + body
        : decompressScene(body.replace(/\s+/g, ""), LIMITS.boardBytes),
    notes: plain.slice(0, fence.index),
  };
}

/**
 * Each text ends with ` ^id`. An end that we missed would hand its words to the next element, perhaps in another frame,
 * so any id in the scene counts as one, and so does any other before a blank line.
 */
export function textElements(notes: string, sceneIds: ReadonlySet<unknown>): Map<string, string> {
  const texts = new Map<string, string>();
  const heading = /^#{1,2} Text Elements[ \t]*\n/m.exec(notes);
  if (!heading) return texts;
  let start = heading.index + heading[0].length;
  for (const anchor of notes.matchAll(/(?:^| )\^([^\s^]{1,64})[ \t]*$(\n[ \t]*(?=\n))*/gm)) {
    const [whole, id = "", blankLine] = anchor;
    if (anchor.index < start || !(blankLine || sceneIds.has(id))) continue;
    texts.set(id, notes.slice(start, anchor.index));
    start = anchor.index + whole.length + 1;
  }
  return texts;
}
