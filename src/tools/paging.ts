import { crc32 } from "node:zlib";
import { Refusal, toFailure } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import type { ImageBlock, ToolResult } from "../model/tool.ts";
import type { ReadyPart } from "./handler.ts";

/** A cursor holds no content: the tool runs again, under the gates of that moment, and its output is cut further on. */
export interface Cursor {
  part: number;
  offset: number;
  /** Of the text before that point. If it has changed, going on would skip or repeat some. */
  check: number;
  resume?: string;
}

const ROOM_FOR_ENDING = 300;
const MOST_PICTURES = 8;
const MOST_PICTURE_BYTES = 6 * 2 ** 20;

export function parseCursor(text: string): Cursor {
  const [, part, offset, check, resume] = /^(\d+)\.(\d+)\.(\d+)(?:\.([\w-]+))?$/.exec(text) ?? [];
  if (!check) throw new Refusal("INVALID", "That is not a cursor from this tool.", "Call it again without one.");
  return { part: Number(part), offset: Number(offset), check: Number(check), resume };
}

/** How much of the text fits in a budget of UTF-8 bytes, and how many that takes. No character is split. */
export function measure(text: string, budget = Infinity): { length: number; cost: number } {
  // A character takes at least a byte, so the rest of a long text need not be counted.
  const cost = text.length > budget ? Infinity : Buffer.byteLength(text);
  if (cost <= budget) return { length: text.length, cost };
  const { read, written } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(budget, 0)));
  return { length: read, cost: written };
}

/** For a text that has no next page, such as an error. */
export function shortened(text: string, bytes: number): string {
  return measure(text, bytes).length === text.length ? text : `${text.slice(0, measure(text, bytes - 3).length)}…`;
}

/** At a line's end where one is near. */
function cutAt(text: string, most: number): number {
  const lineEnd = text.slice(0, most).lastIndexOf("\n") + 1;
  return lineEnd > most * 0.8 ? lineEnd : most;
}

const checkOf = (parts: ReadyPart[], part: number, offset: number): number =>
  parts.slice(0, part + 1).reduce<number>((sum, each, index) => {
    if (typeof each !== "string") return sum;
    return crc32(index === part ? each.slice(0, offset) : each, sum);
  }, 0);

type Picture = Extract<ReadyPart, { picture: unknown }>;

const isPicture = (part: ReadyPart): part is Picture => typeof part === "object" && "picture" in part;

/** Starts on a picture and on as many of its pieces as there is room for. */
function drawFrom(parts: ReadyPart[], room: number): Promise<ImageBlock>[] {
  const next = parts.filter(isPicture).slice(0, room);
  const end = next.findIndex(({ isPiece }, index) => index > 0 && !isPiece);
  const images = next.slice(0, end < 0 ? room : end).map(async (each) => each.picture());
  // The page may be full before all are waited for.
  void Promise.allSettled(images);
  return images;
}

export interface Page {
  content: ToolResult["content"];
  marks: (() => void)[];
  cursor?: string;
}

/** One result's worth of output. What is left over is counted, with the cursor that gets it (P5). */
export async function pageOf(
  parts: ReadyPart[],
  from: Cursor | undefined,
  resume?: string,
  limit: number = LIMITS.resultBytes,
): Promise<Page> {
  let { part, offset } = from ?? { part: 0, offset: 0 };
  if (from && (part >= parts.length || checkOf(parts, part, offset) !== from.check))
    throw new Refusal("CONFLICT", "The content has changed since that cursor was given.", "Call again without it.");
  const page: Page = { content: [], marks: [] };
  const say = (text: string) => {
    const last = page.content.at(-1);
    if (last?.type === "text") last.text += `\n${text}`;
    else page.content.push({ type: "text", text });
  };
  let budget = limit - ROOM_FOR_ENDING;
  let pictures = 0;
  let pictureBytes = 0;
  let drawing: Promise<ImageBlock>[] = [];
  for (let next = parts[part]; next !== undefined; next = parts[++part], offset = 0) {
    if (typeof next === "string") {
      const rest = next.slice(offset);
      const { length, cost } = measure(rest, budget);
      const end = length < rest.length ? cutAt(rest, length) : length;
      if (end > 0 || rest === "") say(rest.slice(0, end));
      offset += end;
      budget -= cost + 1;
      if (end < rest.length) break;
    } else if ("whenServed" in next) page.marks.push(next.whenServed);
    else if (pictures >= MOST_PICTURES || pictureBytes > MOST_PICTURE_BYTES) break;
    else {
      try {
        if (drawing.length === 0) drawing = drawFrom(parts.slice(part), MOST_PICTURES - pictures);
        const image = await (drawing.shift() as Promise<ImageBlock>);
        page.content.push(image);
        pictures++;
        pictureBytes += image.data.length;
      } catch (error) {
        say(`(No picture: ${toFailure(error).message.slice(0, 200)})`);
        budget -= 220;
      }
    }
  }
  if (part >= parts.length) return page;
  const rest = parts.slice(part);
  const characters = rest.reduce((sum, each) => sum + (typeof each === "string" ? each.length : 0), -offset);
  const images = rest.filter(isPicture).length;
  page.cursor = [part, offset, checkOf(parts, part, offset), ...(resume ? [resume] : [])].join(".");
  say(
    `[Cut here: ${characters} characters${images > 0 ? ` and ${images} images` : ""} remain. Call again with] cursor=${page.cursor}`,
  );
  return page;
}
