import type { PageRegion } from "../../model/pdf.ts";
import type { OnDisk } from "../disk/disk.ts";

export type Job = { file: OnDisk } & (
  | { kind: "text"; region: PageRegion }
  /** As many pages from this one on as a short while allows, and at least one. */
  | { kind: "pages"; from: number }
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

export type PageText = Pick<RegionText, "text" | "unseenWords">;

export interface PageTexts {
  /** Null for a page that is damaged. */
  texts: (PageText | null)[];
  pageCount: number;
}
