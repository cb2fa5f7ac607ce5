import { Refusal } from "./errors.ts";
import { kindOfPath } from "./kinds.ts";
import { LIMITS } from "./limits.ts";
import { parseRegion, printRegion, type Region } from "./region.ts";

export type PageRegion = Region & { page: number };

/** A page as it is shown: its size in points, and its rotation in degrees. */
export type PageShape = Record<"width" | "height" | "rotation", number>;

export const isPdf = (path: string): boolean => kindOfPath(path) === "pdf";

export const isOnPage = <R extends Region>(region: R): region is R & PageRegion => region.page !== undefined;

/** The page, or the region of one, that a card or a Markdown link names in a PDF. Obsidian names a page in the same way. */
export function pageNamedBy({
  file = "",
  subpath,
}: {
  file?: string;
  subpath?: string | null;
}): PageRegion | undefined {
  const region = subpath && isPdf(file) ? parseRegion(subpath.slice(1)) : undefined;
  return region && isOnPage(region) ? region : undefined;
}

/** Where a picture of the region is served, given the address of its PDF. */
export const pageUrl = (url: string, region: PageRegion): string =>
  `${url}&part=${encodeURIComponent(printRegion(region))}`;

const PROBLEMS = {
  locked: ["UNREADABLE", "The PDF is locked with a password.", "Save a copy without one."],
  damaged: ["UNREADABLE", "The file is damaged, or is not a PDF.", "Export or download it again."],
  "too-heavy": ["TOO_LARGE", "A page of the PDF takes too much memory to read.", "Export it again, with less detail."],
  "too-long": ["TOO_LARGE", `The PDF has more than ${LIMITS.pdfPages / 1000},000 pages.`, "Split it."],
} as const;

/** Why a PDF cannot be opened, in the same words for the person and for an agent. */
export function pdfProblem(problem: keyof typeof PROBLEMS): Refusal {
  const [code, cause, nextStep] = PROBLEMS[problem];
  return new Refusal(code, cause, nextStep);
}
