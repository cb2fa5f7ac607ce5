import type { Failure } from "../../model/errors.ts";
import type { PageRegion } from "../../model/pdf.ts";
import type { OnDisk } from "../disk/disk.ts";

export type Job = { file: OnDisk } & (
  | { kind: "text"; region: PageRegion }
  | { kind: "count" }
  /** The text of a page, for reading or searching all of the PDF. */
  | { kind: "page"; region: { page: number; box?: undefined } }
  | { kind: "shape"; region: PageRegion }
  | { kind: "picture"; region: PageRegion; edge: number }
);

export interface RegionText {
  text: string;
  /** Words that the region's edge runs through. They are left out. */
  cutWords: number;
  /** Words that the person cannot see. They are left out too. */
  unseenWords: number;
  /** Whether there is any text on the page, inside or outside. */
  pageHasText: boolean;
  /** Of the page as it is shown, in points. */
  width: number;
  height: number;
  pageCount: number;
}

export interface PageText extends Pick<RegionText, "text" | "unseenWords"> {
  /** Why the page was not read. It then has no text. */
  refusal?: Failure;
  /** It was refused for its time, so another try may read it. */
  timedOut?: boolean;
}

export interface PageTexts {
  texts: PageText[];
  pageCount: number;
}
