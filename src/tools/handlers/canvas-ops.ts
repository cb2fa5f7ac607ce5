import type { z } from "zod";
import { type MediaKind, mediaKindOf } from "../../model/board/card.ts";
import type { BoardOp } from "../../model/board/ops.ts";
import type { Card } from "../../model/board/types.ts";
import { Refusal } from "../../model/errors.ts";
import { COLOR_NAMES } from "../../model/paint/palette.ts";
import type { canvasTools } from "../definitions/canvas.ts";

type EditTool = Extract<(typeof canvasTools)[number], { name: "canvas_edit" }>;
type GivenOp = z.infer<EditTool["input"]>["ops"][number];

/** JSON Canvas numbers its colours. */
const COLORS = Object.values(COLOR_NAMES).map((name) => name.toLowerCase());

function colorOf(given: string): string | null {
  const name = given.toLowerCase();
  if (name === "" || name === "none") return null;
  if (/^([1-6]|#[\da-f]{3}|#[\da-f]{6})$/.test(name)) return given;
  const preset = COLORS.indexOf(name === "blue" ? "cyan" : name) + 1;
  if (preset > 0) return String(preset);
  throw new Refusal("INVALID", `"${given.slice(0, 40)}" is not a color.`, `Use ${COLORS.join(", ")} or #rrggbb.`);
}

/** A source as a card's keys. Data URLs become files when the edit is prepared. */
export function sourceOf(source: string, media?: MediaKind): Pick<Card, "file" | "url" | "media"> {
  if (/^data:/i.test(source)) return { url: source, media };
  const scheme = /^([a-z][a-z\d+.-]+):(?=\/\/)|^(javascript|blob|mailto):/i.exec(source)?.[0].toLowerCase();
  if (scheme === undefined || scheme === "file:") return { file: source, media };
  const url = scheme === "http:" || scheme === "https:" ? URL.parse(source) : null;
  if (!url) throw new Refusal("INVALID", `"${source.slice(0, 80)}" is not a file path, an http(s) URL or a data URL.`);
  return { url: source, media: mediaKindOf(url.pathname) === media ? undefined : media };
}

export function checkNewId(id = ""): void {
  if (/^.{201}|\p{Cc}/su.test(id)) throw new Refusal("INVALID", "A new id must be one line of at most 200 characters.");
}

export function toBoardOp({ color, url, ...op }: GivenOp): BoardOp {
  if (url !== undefined && op.file !== undefined)
    throw new Refusal("INVALID", 'A card takes "file" or "url", not both.');
  if (op.op !== "update" && op.op !== "remove") checkNewId(op.id);
  const tint = color === undefined ? undefined : colorOf(color);
  const source = url === undefined ? {} : sourceOf(url);
  if (op.op !== "update") return { ...op, ...source, color: tint ?? undefined } as BoardOp;
  const cleared = Object.fromEntries(
    (["title", "label"] as const).flatMap((key) => (op[key] === "" ? [[key, null]] : [])),
  );
  // A new `file` names its own part, or none.
  return {
    ...op,
    ...source,
    ...cleared,
    ...(op.file !== undefined && { subpath: null }),
    color: tint,
    fit: true,
  } as BoardOp;
}
