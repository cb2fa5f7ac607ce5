import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { decompressScene } from "./decompress.ts";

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
