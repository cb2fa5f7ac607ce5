import { cardSummary } from "../../model/board/card.ts";
import { describeBoardChange } from "../../model/board/change.ts";
import type { Cramped } from "../../model/board/engine.ts";
import type { BoardOp, OpOf } from "../../model/board/ops.ts";
import { outlineBoard } from "../../model/board/outline.ts";
import type { Card } from "../../model/board/types.ts";
import { Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { counted } from "../../model/text.ts";
import { COMMAND } from "../../workspace/command.ts";
import type { canvasTools } from "../definitions/canvas.ts";
import type { Handlers, Output, ToolContext } from "../handler.ts";
import { shortened } from "../paging.ts";
import { checkNewId, sourceOf, toBoardOp } from "./canvas-ops.ts";

/** A change's result is never paged, so the names leave room for the rest of it (P5). */
const NAMES_BYTES = 15_000;

function asManyAsFit(names: string[]): string {
  let length = 0;
  const shown = names.filter((name) => {
    length += Buffer.byteLength(name) + 1;
    return length <= NAMES_BYTES;
  });
  const left = names.length - shown.length;
  return shown.join(" ") + (left > 0 ? `\nAnd ${counted(left, "more card")}; canvas_list gives their ids.` : "");
}

const MOST_CRAMPED = 10;

function warningOf(cramped: Cramped[]): string {
  if (cramped.length === 0) return "";
  const named = cramped
    .slice(0, MOST_CRAMPED)
    .map(({ id, has, needs }) => `id=${id} is ${has.width}×${has.height} and needs ${needs.width}×${needs.height}`);
  if (cramped.length > MOST_CRAMPED) named.push(`and ${counted(cramped.length - MOST_CRAMPED, "more card")}`);
  return `Too small, with no room to grow: ${named.join("; ")}. The text is saved, but its end may be hidden. Shorten it, or ask the person to make room.`;
}

async function edit(
  { desk }: ToolContext,
  board: string | undefined,
  ops: BoardOp[],
  version?: string,
): Promise<Output> {
  const path = desk.boardPath(board);
  const { change, cramped, line } = await desk.editBoard(path, ops, version);
  const cards = change.flatMap(({ on, before, after }) => (on === "card" && !before ? [after as unknown as Card] : []));
  const chosen = new Set(ops.map((op) => ("id" in op ? op.id : undefined)));
  // The caller knows what its own ids stand for. Those made here need a few words to tell them apart.
  const names = cards.map((card) =>
    chosen.has(card.id) || cards.length === 1 ? `id=${card.id}` : `id=${card.id} (${shortened(cardSummary(card), 40)})`,
  );
  const lines = [`${desk.nameOf(path)}: ${describeBoardChange(change)}.`, asManyAsFit(names), warningOf(cramped), line];
  return {
    parts: [lines.filter(Boolean).join("\n")],
    details: { board: path, cards, added: cards.map(({ id }) => id) },
  };
}

const add = (context: ToolContext, board: string | undefined, card: Omit<OpOf<"add">, "op">) =>
  edit(context, board, [{ op: "add", ...card, title: card.title || undefined }]);

async function open({ board }: { board?: string }, { desk, host }: ToolContext): Promise<Output> {
  const path = desk.boardPath(board);
  const { opened, url, signsIn } = await host.showInBrowser(path, { mayCarryTicket: desk.mayHaveTicket });
  if (opened) return `Opened ${desk.nameOf(path)} in the browser: ${url}`;
  const nextStep = signsIn
    ? "Give the person this link, which signs in once, within five minutes"
    : `Ask the person to run \`${COMMAND}\` to sign in, then to open`;
  return `No browser could be opened. ${nextStep}: ${url}`;
}

export const canvasHandlers: Handlers<typeof canvasTools> = {
  canvas_open: open,
  canvas_show: open,
  canvas_add_text: ({ content, title, markdown = true, board }, context) =>
    add(context, board, { text: content, title, plain: markdown ? undefined : true }),
  canvas_add_image: ({ url, title, board }, context) => add(context, board, { ...sourceOf(url, "image"), title }),
  canvas_add_media: ({ kind, url, title, board }, context) => add(context, board, { ...sourceOf(url, kind), title }),
  canvas_add_file: ({ path, title, board }, context) => add(context, board, { ...sourceOf(path), title }),
  canvas_add_node: ({ kind, content, board, ...card }, context) => {
    checkNewId(card.id);
    if (kind === "text" || kind === "markdown")
      return add(context, board, { ...card, text: content, plain: kind === "text" || undefined });
    return add(context, board, { ...card, ...sourceOf(content, kind === "file" ? undefined : kind) });
  },

  canvas_list: ({ board }, { desk }) => {
    const path = desk.boardPath(board);
    const read = desk.readBoard(path);
    const outline = outlineBoard(read.board, desk.codePlaces(path));
    const parts = [`${desk.nameOf(path)} version=${read.version}`, ...read.problems, outline];
    return { parts, details: { version: read.version } };
  },

  canvas_nodes: ({ board }, { desk }) => {
    const path = desk.boardPath(board);
    const data = desk.readBoard(path).board.toData();
    return { parts: [counted(data.cards.length, "card")], details: { board: path, ...data } };
  },

  canvas_relink: ({ id, path, board }, context) => {
    const boardPath = context.desk.boardPath(board);
    const card = context.desk.readBoard(boardPath).board.cards.get(id);
    if (card && card.type !== "file" && card.type !== "link") {
      throw new Refusal("INVALID", `The card "${id}" shows no file.`, "Use canvas_edit to change it.");
    }
    return edit(context, boardPath, [{ op: "update", id, ...sourceOf(path) }]);
  },

  canvas_edit: ({ ops, board, version }, context) => {
    if (ops.length > LIMITS.operations) {
      const cause = `The edit has ${ops.length} operations, and the limit is ${LIMITS.operations}.`;
      throw new Refusal("TOO_LARGE", cause, "Split it into several calls.");
    }
    return edit(context, board, ops.map(toBoardOp), version);
  },
};
