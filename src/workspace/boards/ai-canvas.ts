import { newId } from "../../model/board/card.ts";
import type { OpOf } from "../../model/board/ops.ts";
import { type Card, POSITION } from "../../model/board/types.ts";
import { Refusal } from "../../model/errors.ts";
import { isRecord, parseJson } from "../../model/json/parse.ts";
import type { Viewport } from "../../model/wire/documents.ts";

export const AI_CANVAS_FILE = ".aicanvas/canvas.json";
/** On each imported card and edge: whatever of the original has no key of its own in JSON Canvas. */
export const IMPORT_KEY = "aiCanvas";

interface AiCanvas {
  cards: OpOf<"add">[];
  edges: OpOf<"connect">[];
  /** Edges to cards that the file does not have. */
  strayEdges: number;
  viewport?: Viewport;
}

/** Turns a `sourcePath` into a card's `file` or `url`. */
type SourceReader = (source: string) => Pick<Card, "file" | "url">;

const words = (value: unknown) => (typeof value === "string" && value ? value : undefined);
const amount = (value: unknown) => (POSITION.holds(value) ? Number(value) : undefined);
const fields = (value: unknown) => (isRecord(value) ? value : {});

export function readViewport(value: unknown): Viewport | undefined {
  const [x, y, zoom] = ["x", "y", "zoom"]
    .map((key) => fields(value)[key])
    .map((part) => (Number.isFinite(part) ? Number(part) : undefined));
  return x !== undefined && y !== undefined && zoom !== undefined && zoom > 0 ? { x, y, zoom } : undefined;
}

function cardOf(node: unknown, id: string, readSource: SourceReader): OpOf<"add"> {
  const { id: oldId, kind, title, content, sourcePath, layout, ...rest } = isRecord(node) ? node : { content: node };
  const source = words(sourcePath);
  const isText = source === undefined || ((kind === "text" || kind === "markdown") && typeof content === "string");
  const [position, size] = [fields(fields(layout).position), fields(fields(layout).size)];
  const [x, y, width, height] = [position.x, position.y, size.width, size.height].map(amount);
  const text =
    typeof content === "string" ? content : content === undefined || content === null ? "" : JSON.stringify(content);
  const media = kind === "image" || kind === "video" || kind === "audio" ? kind : undefined;
  const kept = { ...rest, kind, ...(oldId !== id && { id: oldId }), ...(isText ? { sourcePath } : { content }) };
  return {
    op: "add",
    id,
    title: words(title),
    ...(isText ? { text, plain: kind !== "markdown" || undefined } : { ...readSource(source), media }),
    ...(x !== undefined && y !== undefined && { x, y }),
    ...(width && height && width > 0 && height > 0 ? { width, height } : {}),
    extra: { [IMPORT_KEY]: JSON.parse(JSON.stringify(kept)) },
  };
}

/** Operations that rebuild an AI Canvas board. `taken` holds ids that the board has already. */
export function readAiCanvas(text: string, taken: Iterable<string>, readSource: SourceReader): AiCanvas {
  const data = parseJson(text, AI_CANVAS_FILE);
  const [nodes, edges] = [fields(data).nodes, fields(data).edges ?? []];
  if (!Array.isArray(nodes) || !Array.isArray(edges)) {
    throw new Refusal("UNREADABLE", `${AI_CANVAS_FILE} has no lists of "nodes" and "edges".`);
  }
  const used = new Set(taken);
  const freeId = (wanted: unknown) => {
    const id = typeof wanted === "string" && wanted && !used.has(wanted) ? wanted : newId();
    used.add(id);
    return id;
  };
  const idOf = new Map<unknown, string>();
  const cards = nodes.map((node) => {
    const id = freeId(fields(node).id);
    if (!idOf.has(fields(node).id)) idOf.set(fields(node).id, id);
    return cardOf(node, id, readSource);
  });
  idOf.delete(undefined);
  const connections = edges.flatMap((edge): OpOf<"connect">[] => {
    const { id, source, target, label, ...rest } = fields(edge);
    const [from, to] = [idOf.get(source), idOf.get(target)];
    if (from === undefined || to === undefined) return [];
    const extra = Object.keys(rest).length > 0 ? { [IMPORT_KEY]: rest } : undefined;
    return [{ op: "connect", id: freeId(id), from, to, fromSide: "right", toSide: "left", label: words(label), extra }];
  });
  return {
    cards,
    edges: connections,
    strayEdges: edges.length - connections.length,
    viewport: readViewport(fields(data).viewport),
  };
}
