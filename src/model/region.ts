/**
 * A part of a picture or of a PDF. The box is in whole pixels of the upright picture, or in whole points from the top
 * left of the page as it is shown. With no box, it is all of the page.
 */
export interface Region {
  /** From 1. A picture has none. */
  page?: number;
  box?: { x: number; y: number; width: number; height: number };
}

/** As a link's fragment, without the `#`. */
export const printRegion = ({ page, box }: Region): string =>
  [page && `page=${page}`, box && `xywh=${box.x},${box.y},${box.width},${box.height}`].filter(Boolean).join("&");

const FRAGMENT =
  /^(?:page=([1-9]\d{0,8})(?:&(?=.)|$))?(?:xywh=(?:pixel:)?(\d{1,9}),(\d{1,9}),([1-9]\d{0,8}),([1-9]\d{0,8}))?$/;

export function parseRegion(fragment: string): Region | undefined {
  const [found, page, x, y, width, height] = FRAGMENT.exec(fragment) ?? [];
  if (!found) return undefined;
  const box = { x: Number(x), y: Number(y), width: Number(width), height: Number(height) };
  return { ...(page && { page: Number(page) }), ...(x && { box }) };
}

export function describeRegion({ page, box }: Region): string {
  if (!box) return `Page ${page}`;
  return `Region ${box.width} × ${box.height} at ${box.x}, ${box.y}${page ? ` on page ${page}` : ""}`;
}
