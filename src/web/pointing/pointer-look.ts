import { Crop, FileText, Frame, Heading, type LucideIcon, TextQuote } from "lucide-react";
import { fileName } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { DescribedPointer } from "../../model/wire/attention.ts";

export const POINTER_ICONS: Record<Pointer["kind"], LucideIcon> = {
  whole: FileText,
  section: Heading,
  passage: TextQuote,
  cards: Frame,
  region: Crop,
  removed: TextQuote,
};

/** What tells two places apart in one line: the first words where the label is a mere "1 card" or "Lines 3–4". */
export const hintOf = ({ pointer, label, excerpt }: DescribedPointer): string =>
  (/^(\d|Line|Former)/.test(label) && excerpt) || fileName(pointer.path);
