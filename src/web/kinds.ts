import {
  AppWindow,
  BookOpenText,
  Diff,
  File,
  FileCode,
  FileText,
  Film,
  Image,
  LayoutDashboard,
  type LucideIcon,
  Music,
  PenTool,
} from "lucide-react";
import { isSource, type MediaKind, mediaKindOf } from "../model/board/card.ts";
import { CHANGES, type DocumentPath } from "../model/document.ts";
import { type DocumentKind, KINDS, kindOfPath } from "../model/kinds.ts";
import type { Pointer } from "../model/pointer.ts";

/**
 * How the app shows a kind of document. Views and cards are named and not imported: every floor reads this table, and
 * each of them loads only with its own part of the app.
 */
export interface KindLook {
  /** What fills a pane. `shell/Panes.tsx` has a component for each name. */
  view: "text" | "board" | "drawing" | "mock-up" | "media" | "pdf" | "picture" | "changes";
  /** What stands for it on a board. `board/cards/SourceCards.tsx` has a component for each name. */
  card: "excerpt" | "summary" | "mock-up" | "media" | "pdf";
  icon: LucideIcon;
  /** Whether it is written and previewed as Markdown, and can be embedded in other Markdown. */
  isMarkdown: boolean;
}

export const LOOKS: Record<DocumentKind, KindLook> = {
  page: { view: "text", card: "excerpt", icon: FileText, isMarkdown: true },
  board: { view: "board", card: "summary", icon: LayoutDashboard, isMarkdown: false },
  drawing: { view: "drawing", card: "summary", icon: PenTool, isMarkdown: false },
  html: { view: "mock-up", card: "mock-up", icon: AppWindow, isMarkdown: false },
  pdf: { view: "pdf", card: "pdf", icon: BookOpenText, isMarkdown: false },
  picture: { view: "picture", card: "media", icon: Image, isMarkdown: false },
  text: { view: "text", card: "media", icon: FileCode, isMarkdown: false },
};

const MEDIA_ICONS: Record<MediaKind, LucideIcon> = { image: Image, video: Film, audio: Music };

/** The model calls every file with no kind of its own `text`. Those that plainly are not go to the media view. */
export function lookOf(path: string): KindLook {
  if (path === CHANGES) return { ...LOOKS.text, view: "changes", icon: Diff };
  const kind = kindOfPath(path);
  const media = mediaKindOf(path);
  if (kind !== "text" || isSource(path)) return LOOKS[kind];
  return { ...LOOKS.text, view: "media", icon: media ? MEDIA_ICONS[media] : File };
}

/** A pointer to all of a file, if it can have one (P2). */
export const wholeDocument = (path: DocumentPath): Pointer[] =>
  KINDS[kindOfPath(path)].parts.includes("whole") && lookOf(path).view !== "media" ? [{ kind: "whole", path }] : [];
