// For browsers without `field-sizing`: fields of the class that asks for it get their height from their text.
import { options } from "preact";

const fields = document.getElementsByClassName("field-sizing-content") as HTMLCollectionOf<HTMLTextAreaElement>;

/** The text that each field was last fitted to. */
const fitted = new Map<HTMLTextAreaElement, string>();

function grow(all: HTMLTextAreaElement[]): void {
  const scrolled: [Element, number][] = [];
  // A field that shrinks for a moment to be measured would pull back what is scrolled around it.
  for (const field of all)
    for (let each: Element | null = field; each; each = each.parentElement)
      if (each.scrollTop > 0) scrolled.push([each, each.scrollTop]);
  for (const field of all) field.style.height = "0";
  const heights = all.map((field) => field.scrollHeight + field.offsetHeight - field.clientHeight);
  for (const [index, field] of all.entries()) field.style.height = `${heights[index]}px`;
  for (const [element, top] of scrolled) element.scrollTop = top;
}

// A frame later, since an observer may not resize what it observes.
const resized = new ResizeObserver((entries) =>
  requestAnimationFrame(() => grow(entries.map(({ target }) => target as HTMLTextAreaElement))),
);

function fitChanged(): void {
  for (const field of fitted.keys()) {
    if (field.isConnected) continue;
    fitted.delete(field);
    resized.unobserve(field);
  }
  const changed = [...fields].filter((field) => fitted.get(field) !== field.value);
  for (const field of changed) {
    if (!fitted.has(field)) resized.observe(field);
    fitted.set(field, field.value);
  }
  grow(changed);
}

export function growFields(): void {
  // No event tells of a value that the app sets.
  const { diffed } = options;
  options.diffed = (node) => {
    diffed?.(node);
    if (node.type === "textarea") queueMicrotask(fitChanged);
  };
  document.addEventListener("input", ({ target }) => target instanceof HTMLTextAreaElement && fitChanged());
  fitChanged();
}
