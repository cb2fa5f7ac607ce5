import * as fc from "fast-check";
import { expect, test } from "vitest";
import { piecesOf } from "./pieces.ts";

const paragraph = `${"word ".repeat(300)}\n\n`;
const blocks = fc.array(
  fc.constantFrom(paragraph, `\`\`\`\n${paragraph}${paragraph}code\n\`\`\`\n\n`, "- item\n\n  more\n\n"),
);

test("pieces make up the text, never split code, and stay as they are while the text grows", async () => {
  await fc.assert(
    fc.property(blocks, fc.nat(), (parts, cut) => {
      const text = parts.join("");
      const pieces = piecesOf(text);
      expect(pieces.map(([, piece]) => piece).join("")).toBe(text);
      for (const [, piece] of pieces) expect(piece.split("```").length % 2).toBe(1);
      const settled = piecesOf(text.slice(0, cut % (text.length + 1))).slice(0, -1);
      expect(pieces.slice(0, settled.length)).toEqual(settled);
    }),
    { seed: 7 },
  );
  expect(piecesOf(paragraph.repeat(10))).toHaveLength(5);
});
