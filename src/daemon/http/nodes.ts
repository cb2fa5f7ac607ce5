import { z } from "zod";
import { cardKind } from "../../model/board/card.ts";
import type { Card } from "../../model/board/types.ts";
import { checked, Refusal } from "../../model/errors.ts";
import { readBody } from "../body.ts";
import { callIdOf, cancellationOf, type Exchange, queryOf, type Routes } from "./exchange.ts";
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

const placed = z.object({
  id: z.string().min(1).optional(),
  layout: z
    .object({
      position: z.object({ x: z.number(), y: z.number() }).optional(),
      size: z.object({ width: z.number(), height: z.number() }).partial().optional(),
    })
    .optional(),
});

/** The arguments of `canvas_add_node`. */
function cardOf(node: Record<string, unknown>): object {
  const { kind, title, content, sourcePath } = node;
  const { id, layout } = checked("The node", placed, node);
  const card = { id, title, ...layout?.position, ...layout?.size };
  if (kind === "text" || kind === "markdown") {
    if (typeof content !== "string") throw new Refusal("INVALID", `A ${kind} node needs \`content\`, a string.`);
    return { ...card, kind, content };
  }
  if (kind !== "image" && kind !== "video" && kind !== "audio" && kind !== "file") {
    throw new Refusal("INVALID", "`kind` must be text, markdown, image, video, audio or file.");
  }
  if (typeof sourcePath !== "string")
    throw new Refusal("INVALID", `A node of kind ${kind} needs \`sourcePath\`, a string.`);
  return { ...card, kind, content: sourcePath };
}

/** Cards in AI Canvas's shape, for scripts written against it. They pass the dispatcher like any other call. */
export function nodeRoutes(daemon: ShellServices): Routes {
  async function call(exchange: Exchange, tool: string, args: object, id?: string) {
    const { details } = await callFromShell(daemon, tool, args, { id, signal: await cancellationOf(exchange) });
    if (details.failure) throw Refusal.from(details.failure);
    return details as typeof details & { cards: Card[] };
  }

  return {
    "GET /api/nodes": async (exchange) => {
      const { cards } = await call(exchange, "canvas_nodes", { board: queryOf(exchange, "board") });
      return cards.filter(({ type }) => type !== "group").map(toNode);
    },

    "POST /api/nodes": async (exchange) => {
      const body = await readBody(exchange.incoming);
      const board = body.board ?? queryOf(exchange, "board");
      const done = await call(exchange, "canvas_add_node", { ...cardOf(body), board }, callIdOf(exchange));
      // The answer to a retry holds only the card's id.
      const listed = done.cards ? done : await call(exchange, "canvas_nodes", { board });
      const card = listed.cards.find(({ id }) => id === done.added?.[0]);
      if (!card) throw new Refusal("NOT_FOUND", "The node was added by the first attempt, and has been removed since.");
      exchange.outgoing.setHeader("Onlythis-Receipt", String(done.receipt));
      return toNode(card);
    },
  };
}
