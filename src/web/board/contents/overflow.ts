import { CARD_TEXT } from "../../../model/board/content/layout.ts";

/** What scrolls sideways in a card when it is too wide for it. */
const WIDE_PARTS = ".md-table, .md-maths-display, table[data-authored]";

/** How much wider a card must be for the widest of these parts. */
export function hiddenWidth(body: Element, parts = WIDE_PARTS): number {
  return Math.max(0, ...[...body.querySelectorAll(parts)].map((part) => part.scrollWidth - part.clientWidth));
}

/** A ref for a card's content. The card has `data-more` for as long as it hides any of it (P5). */
export function followOverflow(content: HTMLElement | null): (() => void) | undefined {
  const body = content?.closest(".card-body");
  const card = body?.parentElement;
  if (!content || !body || !card) return undefined;
  const observer = new ResizeObserver(() => {
    // Padding that is cut off hides nothing.
    const hides = body.scrollHeight - body.clientHeight > CARD_TEXT.paddingY + 2 || hiddenWidth(body) > 1;
    card.toggleAttribute("data-more", hides);
  });
  observer.observe(content);
  observer.observe(body);
  return () => {
    observer.disconnect();
    card.removeAttribute("data-more");
  };
}
