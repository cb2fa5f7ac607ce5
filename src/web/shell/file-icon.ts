import { File, FileText, Film, Image, LayoutDashboard, type LucideIcon, Music, PenTool } from "lucide-react";
import { kindOfPath } from "../../model/kinds.ts";
import { viewerKindOf } from "./viewer-kind.ts";

const ICONS = {
  page: FileText,
  board: LayoutDashboard,
  drawing: PenTool,
  text: File,
  binary: File,
  image: Image,
  video: Film,
  audio: Music,
};

export const iconOf = (path: string): LucideIcon => ICONS[viewerKindOf(path) ?? kindOfPath(path)];
