/** Makes an element. Strings among its children stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Runs `stop` when what was rendered goes away. */
export function untilAborted(signal: AbortSignal, stop: () => void): void {
  if (signal.aborted) stop();
  else signal.addEventListener("abort", stop, { once: true });
}

/** For content that is drawn again and again: each call gives a new signal, and aborts the one before. */
export function successiveSignals(parent: AbortSignal): () => AbortSignal {
  let current = new AbortController();
  untilAborted(parent, () => current.abort());
  return () => {
    current.abort();
    current = new AbortController();
    return parent.aborted ? parent : current.signal;
  };
}

/** `&amp;`, `&#169;` and their like as characters. The browser has the table, and an unknown name stays as it is. */
export const decodeEntities = (text: string): string =>
  text.replace(/&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi, (entity) => {
    const reader = Object.assign(document.createElement("textarea"), { innerHTML: entity });
    // A browser also reads `&notes;` as `&not` and the rest.
    return reader.value.length > 1 && reader.value.endsWith(";") ? entity : reader.value;
  });
