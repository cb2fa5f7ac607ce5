import { type MediaKind, mediaKindOf } from "../../model/board/card.ts";

const BINARY = /\.(pdf|zip|gz|tgz|xz|7z|tar|docx?|xlsx?|pptx?|woff2?|[ot]tf|wasm|sqlite|exe|dmg|heic|psd)$/i;

/** How the media viewer shows a file; undefined for one that opens as text, a board or a drawing. */
export const viewerKindOf = (path: string): MediaKind | "binary" | undefined =>
  mediaKindOf(path) ?? (BINARY.test(path) ? "binary" : undefined);
