import * as fc from "fast-check";

// Every element holds one word that no other does, so what leaked or was left out can be read off any text.

export const wordsIn = (text) => new Set(text.match(/\bw[a-z]\d+x\b/g));

const spot = fc.integer({ min: 0, max: 8 }).map((step) => step * 100);
const box = (sizes) =>
  fc.record({ x: spot, y: spot, width: fc.constantFrom(...sizes), height: fc.constantFrom(...sizes) });

export const isInside = (frame, card) =>
  card !== frame &&
  card.x >= frame.x &&
  card.y >= frame.y &&
  card.x + card.width <= frame.x + frame.width &&
  card.y + card.height <= frame.y + frame.height;

/** Frames overlap and nest, cards straddle them, and edges cross them. The first node is a frame. */
export const randomBoard = fc
  .tuple(
    fc.array(box([300, 500, 900]), { minLength: 1, maxLength: 3 }),
    fc.array(box([80, 200]), { minLength: 3, maxLength: 14, size: "max" }),
    fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 10 }),
  )
  .map(([frames, cards, pairs]) => {
    const nodes = [
      ...frames.map((at, index) => ({ id: `f${index}`, type: "group", label: `wf${index}x`, ...at })),
      ...cards.map((at, index) => ({ id: `c${index}`, type: "text", text: `wc${index}x`, ...at })),
    ];
    const end = (pick) => nodes[pick % nodes.length].id;
    return {
      nodes,
      edges: pairs.map(([a, b], index) => ({
        id: `e${index}`,
        fromNode: end(a),
        toNode: end(b),
        label: `we${index}x`,
      })),
    };
  });

export function wordsOfFrame({ nodes, edges }, frame) {
  const members = nodes.filter((node) => isInside(frame, node));
  const has = (id) => members.some((node) => node.id === id);
  return wordsIn(JSON.stringify([frame, members, edges.filter((edge) => has(edge.fromNode) && has(edge.toNode))]));
}

/** Blocks of a page. The first is a heading. */
export const randomBlocks = fc
  .array(fc.constantFrom(1, 2, 2, 3, "text", "text", "code"), { minLength: 3, maxLength: 12, size: "max" })
  .map((kinds) =>
    [2, ...kinds].map((kind, index) => {
      const word = `wp${index}x`;
      const text =
        kind === "text"
          ? `some ${word} here`
          : kind === "code"
            ? `\`\`\`\n# ${word}\n\`\`\``
            : `${"#".repeat(kind)} ${word}`;
      return { word, text, level: typeof kind === "number" ? kind : undefined };
    }),
  );

export const pageOf = (blocks, ending = "\n") =>
  `${blocks.map(({ text }) => text).join("\n\n")}\n`.replaceAll("\n", ending);

export function wordsOfSection(blocks, heading) {
  const rest = blocks.slice(blocks.indexOf(heading) + 1);
  const end = rest.findIndex(({ level }) => level <= heading.level);
  return new Set([heading, ...(end < 0 ? rest : rest.slice(0, end))].map(({ word }) => word));
}

/** Texts that name a frame or none, wherever they lie, and some that are deleted. */
export const randomDrawing = fc
  .array(fc.tuple(fc.constantFrom("f0", "f0", "f1", null), fc.boolean(), fc.boolean(), box([80])), { maxLength: 12 })
  .map((texts) => ({
    type: "excalidraw",
    elements: [
      ...[0, 1].map((index) => ({
        id: `f${index}`,
        type: "frame",
        name: `wg${index}x`,
        x: index * 300,
        y: 0,
        width: 500,
        height: 500,
      })),
      ...texts.map(([frameId, first, second, at], index) => {
        const words = { text: `wd${index}x`, originalText: `wd${index}x` };
        return { id: `t${index}`, type: "text", frameId, isDeleted: first && second, ...words, ...at };
      }),
    ],
  }));
