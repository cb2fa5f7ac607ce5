import { Refusal } from "../../model/errors.ts";
import { documentName } from "../../model/kinds.ts";
import { noSuchPart } from "../../model/link.ts";
import { isOnPage, type PageRegion, type PageShape } from "../../model/pdf.ts";
import type { Pointer } from "../../model/pointer.ts";
import { describeRegion } from "../../model/region.ts";
import { counted } from "../../model/text.ts";
import type { OnDisk } from "../disk/disk.ts";
import { TimedOut } from "../job-thread.ts";
import type { Passage, ReadPassages } from "../passages/passage.ts";
import { type Pdfs, pdfs } from "../pdf/pdfs.ts";
import { MODEL_LIMITS } from "../pictures/job.ts";
import { Extent } from "./extent.ts";
import type { Handler, LateText, ReadContext, Reading, Target } from "./kind.ts";
import type { Snapshot } from "./snapshot.ts";

function fileOf({ path, onDisk }: Snapshot): OnDisk {
  if (!onDisk) throw new Refusal("POINTER_GONE", `No copy is kept of that version of ${path}.`);
  return onDisk;
}

export const pageShape = (snapshot: Snapshot, page: number): Promise<PageShape> => pdfs.shapeOf(fileOf(snapshot), page);

const unseenNote = (words: number): string[] =>
  words > 0 ? [`(Left out: ${counted(words, "word")} of hidden or covered text, which the person cannot see.)`] : [];

async function regionText(file: OnDisk, region: PageRegion): Promise<string> {
  const { text, cutWords, unseenWords, pageHasText, width, height, pageCount } = await pdfs.textIn(file, region);
  const none = pageHasText
    ? "There is no text in this region."
    : "This page has no text: it is a scan, a picture or blank. Only a picture can show what is on it.";
  return [
    `(Page ${region.page} of ${pageCount} is ${Math.round(width)} × ${Math.round(height)} points.)`,
    text || `(${none})`,
    ...(cutWords > 0 ? [`(Left out: ${counted(cutWords, "word")} that the region's edge cuts.)`] : []),
    ...unseenNote(unseenWords),
  ].join("\n");
}

function readRegion(file: OnDisk, { page, box }: PageRegion, { pictures }: ReadContext): Reading {
  const region = { page, box };
  const picture = async () => pictures.scaleBytes(await pdfs.pictureOf(file, region, MODEL_LIMITS.edge));
  return {
    scope: "region-only",
    label: describeRegion(region),
    excerpt: "",
    parts: [{ text: () => regionText(file, region) }, { picture, shows: box }],
    seen: [],
    served: box ? { regions: 1 } : { pages: 1 },
    leftOut: {},
    rest: "the rest of the PDF",
  };
}

const wholeText = (file: OnDisk): LateText => ({
  async text(enough) {
    const { texts, pageCount } = await pdfs.pagesOf(file, enough);
    const title = `A PDF of ${counted(pageCount, "page")}. For a picture of one, call link_read with #page=1 on its link.`;
    if (texts.every(({ text, unseenWords, refusal }) => text === "" && unseenWords === 0 && !refusal))
      return `${title}\nIt has no text: it is a scan, or has only pictures.`;
    const pages = texts.map(({ text, unseenWords, refusal }, index) => {
      const none = refusal ? `not read: ${refusal.message}` : "no text";
      return [`[Page ${index + 1}]${text ? `\n${text}` : ` (${none})`}`, ...unseenNote(unseenWords)].join("\n");
    });
    return [title, ...pages].join("\n\n");
  },
});

/** A word that was broken over two lines is found as one. */
const searched = (text: string) => text.replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, "");

function passageOf(path: string, spot: PageRegion, text: string): Passage[] {
  const opens = spot.page === 1 ? [documentName(path)] : [];
  return text || opens.length > 0 ? [{ spot, text: searched(text), headings: [], opens }] : [];
}

/** One for each page. */
export async function pdfPassages(path: string, file: OnDisk, reader: Pdfs): Promise<ReadPassages> {
  try {
    const { texts } = await reader.pagesOf(file);
    const passages = texts.flatMap((page, index) => passageOf(path, { page: index + 1 }, page.text));
    const pages = texts.flatMap(({ refusal }, index) => (refusal ? index + 1 : []));
    return {
      passages,
      unread: pages.length > 0 ? { pages, timedOut: texts.some((page) => page.timedOut) } : undefined,
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { passages: [], unread: { timedOut: error instanceof TimedOut } };
  }
}

export function pdfTarget(snapshot: Snapshot, pointer: Pointer): Target {
  const file = fileOf(snapshot);
  if (pointer.kind === "region" && isOnPage(pointer))
    return {
      snapshot,
      pointer,
      extent: Extent.ofRegion(pointer),
      read: (context) => readRegion(file, pointer, context),
    };
  if (pointer.kind !== "whole") throw noSuchPart(snapshot.path, "pdf");
  const read = (): Reading => ({
    scope: "page",
    label: "PDF",
    excerpt: "",
    parts: [wholeText(file)],
    seen: [],
    served: { documents: 1 },
    leftOut: {},
  });
  return { snapshot, pointer, extent: Extent.ALL, read };
}

export const pdfHandler: Handler = {
  staysOnDisk: true,
  decode: () => Buffer.alloc(0),

  find: pdfTarget,

  /** All of its text comes from the worker, which audits it there. So any that is at hand already is from elsewhere. */
  audit: (_snapshot, _pointer, { text }) => ({ outsideTextIncluded: text !== "", fallbackToDocumentRead: false }),

  readWhole: (snapshot, { isAll }) => (isAll ? { text: "", late: wholeText(fileOf(snapshot)) } : undefined),

  passages: () => [],
  passageAt: () => undefined,

  late: {
    async passages(snapshot, { isAll, regions }) {
      const file = fileOf(snapshot);
      if (isAll) return pdfPassages(snapshot.path, file, pdfs);
      const passagesIn = async (region: PageRegion) =>
        passageOf(snapshot.path, region, (await pdfs.textIn(file, region)).text);
      // A page that is not there must not hide the others.
      const asked = regions.filter(isOnPage);
      const found = await Promise.allSettled(asked.map(passagesIn));
      const failed = asked.filter((_, index) => found[index]?.status === "rejected").map(({ page }) => page);
      const pages = [...new Set(failed)].sort((a, b) => a - b);
      const passages = found.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
      return { passages, unread: pages.length > 0 ? { pages } : undefined };
    },

    async passageAt(snapshot, spot) {
      if (!("page" in spot)) return undefined;
      const { path, version } = snapshot;
      const file = fileOf(snapshot);
      const { text } = await (spot.box ? pdfs.textIn(file, spot) : pdfs.pageOf(file, spot.page));
      return { text: searched(text), pointer: { kind: "region", path, version, ...spot } };
    },
  },
};
