import { type ReactNode, useState } from "preact/compat";
import { cardName } from "../../../model/board/card.ts";
import type { Card } from "../../../model/board/types.ts";
import { toFailure } from "../../../model/errors.ts";

interface PdfCardProps {
  card: Card;
  /** That of the page's picture. */
  url: string;
  fallback(why: string): ReactNode;
}

/** The daemon draws the page, so a board loads nothing of the PDF's viewer. */
export function PdfCard({ card, url, fallback }: PdfCardProps) {
  const [why, setWhy] = useState<string>();
  if (why !== undefined) return fallback(why);
  const askWhy = () =>
    fetch(url)
      .then(async (answer) => (await answer.json()).message)
      .then(setWhy, (error) => setWhy(toFailure(error).message));
  return (
    <div className="flex size-full flex-col">
      <div className="shrink-0 truncate border-b px-3.5 font-medium text-xs leading-8">{cardName(card)}</div>
      <img className="min-h-0 flex-1 bg-white object-contain" src={url} alt="" decoding="async" onError={askWhy} />
    </div>
  );
}
