import type { HttpBindings } from "@hono/node-server";
import { cardKind } from "../../model/board/card.ts";
import type { Card, Edge } from "../../model/board/types.ts";
import { Refusal } from "../../model/errors.ts";
import { readBody } from "../body.ts";
import { type App, cancellationOf } from "./context.ts";
import { callFromShell, type ShellServices } from "./tools.ts";

/** AI Canvas has no pages, code or links: it would hold each as a file. */
function toNode(card: Card) {
  const { id, title, text, file, url, x, y, width, height } = card;
  const kind = cardKind(card);
  return {
    id,
    kind: kind === "page" || kind === "code" || kind === "link" ? "file" : kind,
    title,
    content: text,
    sourcePath: file ?? url,
    layout: { position: { x, y }, size: { width, height } },
  };
}

function toolFor({ kind, title, content, sourcePath }: Record<string, unknown>): [tool: string, args: object] {
  if (kind === "text" || kind === "markdown") {
    if (typeof content !== "string") throw new Refusal("INVALID", `A ${kind} node needs \`content\`, a string.`);
    return ["canvas_add_text", { content, title, markdown: kind === "markdown" }];
  }
  if (kind !== "image" && kind !== "video" && kind !== "audio" && kind !== "file") {
    throw new Refusal("INVALID", "`kind` must be text, markdown, image, video, audio or file.");
  }
  if (typeof sourcePath !== "string")
    throw new Refusal("INVALID", `A node of kind ${kind} needs \`sourcePath\`, a string.`);
  if (kind === "file") return ["canvas_add_file", { path: sourcePath, title }];
  return kind === "image"
    ? ["canvas_add_image", { url: sourcePath, title }]
    : ["canvas_add_media", { kind, url: sourcePath, title }];
}

/** Cards in AI Canvas's shape, for scripts written against it. They pass the dispatcher like any other call. */
export function addNodeRoutes(app: App, daemon: ShellServices): void {
  async function call(http: HttpBindings, tool: string, args: object, id?: string) {
    const { details } = await callFromShell(daemon, tool, args, { id, signal: await cancellationOf(http) });
    if (details.failure) throw Refusal.from(details.failure);
    return details as typeof details & { board: string; cards: Card[]; edges: Edge[] };
  }

  app.get("/api/nodes", async (c) => {
    const { board, cards, edges } = await call(c.env, "canvas_nodes", { board: c.req.query("board") });
    const nodes = cards.filter(({ type }) => type !== "group").map(toNode);
    const ids = new Set(nodes.map(({ id }) => id));
    const between = edges.filter(({ fromNode, toNode }) => ids.has(fromNode) && ids.has(toNode));
    return c.json({
      board,
      nodes,
      edges: between.map(({ id, fromNode, toNode }) => ({ id, source: fromNode, target: toNode })),
    });
  });

  app.post("/api/nodes", async (c) => {
    const body = await readBody(c.env.incoming);
    const [tool, args] = toolFor(body);
    const board = body.board ?? c.req.query("board");
    const done = await call(c.env, tool, { ...args, board }, c.req.header("idempotency-key"));
    // The answer to a retry holds only the card's id.
    const listed = done.cards ? done : await call(c.env, "canvas_nodes", { board });
    const card = listed.cards.find(({ id }) => id === done.added?.[0]);
    return c.json({ board: listed.board, node: card && toNode(card), receipt: done.receipt });
  });
}
