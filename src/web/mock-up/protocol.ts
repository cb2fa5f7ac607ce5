import * as z from "zod/mini";
import type { Point } from "../../model/board/geometry.ts";
import { PLAIN_COLOUR } from "./marks.ts";

/** Our script in the frame shares its world with the mock-up's own, so all that comes from there is checked. */

const number = z.number();
const box = z.object({ x: number, y: number, width: number, height: number });
const url = z.string().check(z.maxLength(4096));
const short = z.string().check(z.maxLength(300));

export const found = z.object({
  /** An element of the source has its place among those. One that a script made has a negative number. */
  handle: z.int(),
  /** That element, or else its nearest ancestor in the source. */
  source: z.object({ index: z.int(), tag: short }),
  /** Of an element that a script made: its tag with a few attributes, and its first words. */
  made: z.optional(short),
  box,
});
export type Found = z.infer<typeof found>;

export const report = z.discriminatedUnion("type", [
  z.object({ type: z.literal("loaded"), colour: z.optional(short.check(z.regex(PLAIN_COLOUR))) }),
  z.object({ type: z.literal("answer"), id: z.int(), value: z.unknown() }),
  /** Of the watched elements that are on show. */
  z.object({ type: z.literal("boxes"), boxes: z.array(z.tuple([z.int(), box])) }),
  z.object({ type: z.literal("scrolled"), x: number, y: number }),
  /** The browser refused a request. */
  z.object({ type: z.literal("refused"), url, directive: short }),
  z.object({ type: z.literal("stopped"), what: z.enum(["link", "form", "frame"]), url }),
  /** It called `alert`, `confirm` or `prompt`. */
  z.object({ type: z.literal("said"), text: short, isQuestion: z.boolean() }),
  /** A script gave an image a local address. */
  z.object({ type: z.literal("wants"), url }),
  /** It tried to navigate, which leaves its frame empty. */
  z.object({ type: z.literal("left"), url }),
]);
export type Report = z.infer<typeof report>;
export type Tell = (report: Report) => void;

export type Step = "parent" | "child" | "previous" | "next";

/** What the app can ask of its script in the frame. Places are in the frame's viewport. */
export interface Orders {
  at(point: Point): Found | undefined;
  beside(handle: number, step: Step): Found | undefined;
  find(handle: number, scrollsToIt: boolean): Found | undefined;
  watch(handles: number[]): void;
  /** Scrolls the nearest box under `point` that can go that way. */
  scroll(point: Point, by: Point): void;
  scrollTo(place: Point): void;
  giveImage(url: string, data: string): void;
  picture(handle: number): Promise<Blob | undefined>;
}
