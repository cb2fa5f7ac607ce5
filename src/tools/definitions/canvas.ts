import { z } from "zod";
import { type BoardOp, DIRECTIONS, OPS } from "../../model/board/ops.ts";
import type { Rule } from "../../model/board/types.ts";
import { defineTool } from "./definition.ts";
import { cursor, path, version } from "./fields.ts";

const text = z.string().optional();
const board = text;
const title = text;
const url = z.string().min(1);

const RULES = { ...OPS.update.takes, ...OPS.arrange.takes };
type Key = keyof typeof RULES;
type Field<K extends Key> = z.ZodOptional<z.ZodType<(typeof RULES)[K] extends Rule<infer Value> ? Value : never>>;

/** Fields of an operation, checked by the board's own rules and listed to the model as `listed`. */
function offer<K extends Key>(listed: z.GlobalMeta, ...keys: K[]) {
  const field = ({ holds, expects }: Rule): z.ZodType =>
    z.unknown().refine(holds, `must be ${expects}`).meta(listed).optional();
  return Object.fromEntries(keys.map((key) => [key, field(RULES[key])])) as { [Each in K]: Field<Each> };
}

/** One flat shape, since six alternatives would triple what every model must read. The engine knows which op takes what. */
const operation = z.strictObject({
  op: z.enum(["add", "update", "remove", "connect", "frame", "arrange"] satisfies BoardOp["op"][]),
  ...offer({ type: "string" }, "id", "text", "file", "url", "title", "color", "near", "in"),
  ...offer({ type: "number" }, "x", "y", "width", "height"),
  ...offer({ type: "string" }, "from", "to", "label"),
  ...offer({ type: "array", items: { type: "string" } }, "cards"),
  ...offer({ type: "string", enum: [...DIRECTIONS] }, "direction"),
});

export const canvasTools = [
  defineTool({
    name: "canvas_open",
    description:
      "Open a board in the person's browser. In every canvas tool, `board` is a .canvas path, made on first use; " +
      "it defaults to the board last used or open.",
    input: z.strictObject({ board }),
    effect: "signal",
  }),
  defineTool({
    name: "canvas_show",
    description: "Show a board inside the chat if it can, else in the browser.",
    input: z.strictObject({ board }),
    effect: "signal",
  }),
  defineTool({
    name: "canvas_add_text",
    description: "Add a text card to a board: Markdown, unless `markdown` is false. For several cards use canvas_edit.",
    input: z.strictObject({ content: z.string(), title, markdown: z.boolean().optional(), board }),
    effect: "add",
  }),
  defineTool({
    name: "canvas_add_image",
    description: "Add an image card. `url` is a file path, an http(s) URL or a data URL.",
    input: z.strictObject({ url, title, board }),
    effect: "add",
  }),
  defineTool({
    name: "canvas_add_media",
    description: "Add a video or audio card from a file path or URL.",
    input: z.strictObject({ kind: z.enum(["video", "audio"]), url, title, board }),
    effect: "add",
  }),
  defineTool({
    name: "canvas_add_file",
    description: "Add a card for any file. Pages and code show live; `page.md#Heading` or `a.ts#L10-L40` shows a part.",
    input: z.strictObject({ path, title, board }),
    effect: "add",
  }),
  defineTool({
    name: "canvas_list",
    description: "Outline a board: its frames, each card's id, kind and first line, and its edges.",
    input: z.strictObject({ board, cursor }),
    effect: "read",
  }),
  defineTool({
    name: "canvas_nodes",
    description: "A board's cards and edges as data, for programs.",
    input: z.strictObject({ board }),
    effect: "read",
    hidden: true,
  }),
  defineTool({
    name: "canvas_add_node",
    description: "Add a card of any kind, with its own id and place, for programs. `content` is its text or source.",
    input: z.strictObject({
      kind: z.enum(["text", "markdown", "image", "video", "audio", "file"]),
      content: z.string(),
      title,
      board,
      ...operation.pick({ id: true, x: true, y: true, width: true, height: true }).shape,
    }),
    effect: "add",
    hidden: true,
  }),
  defineTool({
    name: "canvas_relink",
    description: "Point a card at its file's new path.",
    input: z.strictObject({ id: z.string().min(1), path, board }),
    effect: "edit",
  }),
  defineTool({
    name: "canvas_edit",
    description: [
      "Change a board, all ops or none. Leave out x, y and sizes: new cards are sized, and laid out along their edges.",
      "add {id?, text (Markdown) | file (as canvas_add_file) | url, title?, color?, near?: card, in?: frame}: give ids to use in later ops",
      "update {id, fields of add; label for a frame or edge}",
      "remove {id}: a card with its edges, an edge, or a frame without its cards",
      "connect {from, to, label?}",
      "frame {id?, label, cards}: encloses exactly those cards",
      "arrange {in: frame | cards, direction?}",
      "color: red, orange, yellow, green, cyan, purple, #rrggbb or none.",
    ].join("\n"),
    input: z.strictObject({ ops: z.array(operation).min(1), board, version }),
    effect: "edit",
  }),
] as const;
