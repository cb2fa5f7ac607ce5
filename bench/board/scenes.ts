import { wrapText } from "../../src/model/board/text-layout.ts";
import type { Card, Edge } from "../../src/model/board/types.ts";
import type { Viewport } from "../../src/model/wire/documents.ts";

export interface Scene {
  nodes: Card[];
  edges: Edge[];
}

export const WINDOW = { width: 1440, height: 900 };
const CARD = { width: 320, height: 260 };
export const PITCH = { x: 400, y: 320 };
const WORDS =
  "plan ship test risk idea user page link note goal cost time team data flow task step rule draft board".split(" ");

const columnsOf = (count: number) => Math.ceil(Math.sqrt(count * 1.3));

/** A grid of Markdown cards of 60 words, the same on every run. Every second one has an edge to a neighbour. */
export function generateScene(count: number, content?: (place: number) => Partial<Card>): Scene {
  let seed = 1;
  const word = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return WORDS[seed % WORDS.length];
  };
  const words = (length: number) => Array.from({ length }, word).join(" ");
  const text = () => `### ${words(3)}\n\n${words(20)} **${words(2)}** ${words(23)}\n\n- ${words(6)}\n- ${words(6)}`;
  const columns = columnsOf(count);
  const nodes = Array.from({ length: count }, (_, n): Card => {
    const place = { x: (n % columns) * PITCH.x, y: Math.floor(n / columns) * PITCH.y };
    return { id: `c${n}`, type: "text", ...(content?.(n) ?? { text: text() }), ...place, ...CARD };
  });
  const edges = Array.from({ length: Math.floor(count / 2) }, (_, n): Edge => {
    const to = (2 * n + 1) % columns === 0 ? 2 * n - 1 : 2 * n + 1;
    return { id: `e${n}`, fromNode: `c${2 * n}`, fromSide: "right", toNode: `c${to}`, toSide: "left" };
  });
  return { nodes, edges };
}

/** Zoom 1 with `card` in the middle of the board and of the window, and the whole board in view. */
export function viewsOf({ nodes }: Scene): { near: Viewport; far: Viewport; card: Card } {
  const columns = columnsOf(nodes.length);
  const rows = Math.ceil(nodes.length / columns);
  const card = nodes[Math.floor(rows / 2) * columns + Math.floor(columns / 2)];
  const centred = (zoom: number): Viewport => ({
    x: Math.round(WINDOW.width / 2 - (card.x + CARD.width / 2) * zoom),
    y: Math.round(WINDOW.height / 2 - (card.y + CARD.height / 2) * zoom),
    zoom,
  });
  const fit = 0.85 * Math.min(WINDOW.width / (columns * PITCH.x), WINDOW.height / (rows * PITCH.y));
  return { near: centred(1), far: centred(Math.round(fit * 1000) / 1000), card };
}

/** The same board as Excalidraw has it: boxes with bound text, and bound arrows, in its cheapest, clean style. */
export function excalidrawElements({ nodes, edges }: Scene): object[] {
  const style = {
    roughness: 0,
    strokeWidth: 1,
    strokeColor: "#1e1e1e",
    backgroundColor: "#ffffff",
    fillStyle: "solid",
    seed: 1,
  };
  const bound = new Map(nodes.map(({ id }) => [id, [{ type: "text", id: `${id}-text` }]]));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const arrows = edges.map(({ id, fromNode, toNode }) => {
    const [from, to] = [fromNode, toNode].map((end) => byId.get(end) as Card);
    for (const end of [fromNode, toNode]) bound.get(end)?.push({ type: "arrow", id });
    const [x, y] = [from.x + from.width, from.y + from.height / 2];
    const [startBinding, endBinding] = [fromNode, toNode].map((elementId) => ({ elementId, focus: 0, gap: 1 }));
    const points = [
      [0, 0],
      [to.x - x, to.y - from.y],
    ];
    return {
      ...style,
      type: "arrow",
      id,
      x,
      y,
      width: Math.abs(to.x - x),
      height: 0,
      points,
      startBinding,
      endBinding,
      endArrowhead: "arrow",
    };
  });
  const boxes = nodes.flatMap(({ id, x, y, width, height, text = "" }) => {
    const lines = wrapText(text, width - 10, { size: 15 });
    const words = {
      text: lines.join("\n"),
      originalText: text,
      fontSize: 15,
      fontFamily: 2,
      lineHeight: 1.15,
      verticalAlign: "top",
    };
    return [
      { ...style, type: "rectangle", id, x, y, width, height, boundElements: bound.get(id) },
      {
        ...style,
        ...words,
        type: "text",
        id: `${id}-text`,
        containerId: id,
        x: x + 5,
        y: y + 5,
        width: width - 10,
        height: lines.length * 17.25,
      },
    ];
  });
  return [...boxes, ...arrows];
}
