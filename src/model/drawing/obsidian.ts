import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { decompressScene } from "./decompress.ts";

/** A drawing as Obsidian's Excalidraw plugin keeps it: a scene in a code fence, after a Markdown copy of its texts. */
export function readObsidianDrawing(markdown: string): { scene: string; texts: Map<string, string> } {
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
    texts: textElements(plain.slice(0, fence.index)),
  };
}

function textElements(markdown: string): Map<string, string> {
  const texts = new Map<string, string>();
  const heading = /^#{1,2} Text Elements[ \t]*\n/m.exec(markdown);
  if (!heading) return texts;
  let start = heading.index + heading[0].length;
  for (const anchor of markdown.matchAll(/ \^([\w-]{1,40})[ \t]*(?:\n(?:[ \t]*\n)+|\n?(?![\s\S])|\n(?=%%|#))/g)) {
    if (anchor.index < start) continue;
    texts.set(anchor[1] ?? "", markdown.slice(start, anchor.index));
    start = anchor.index + anchor[0].length;
  }
  return texts;
}
