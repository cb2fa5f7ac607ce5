import { FileText, Frame, Heading, type LucideIcon, TextQuote } from "lucide-react";
import type { Pointer } from "../../model/pointer/pointer.ts";

export const POINTER_ICONS: Record<Pointer["kind"], LucideIcon> = {
  page: FileText,
  section: Heading,
  passage: TextQuote,
  cards: Frame,
};
