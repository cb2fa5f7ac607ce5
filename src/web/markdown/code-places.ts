import { type Lines, passageOfLines, placeInCode } from "../../model/board/code.ts";
import type { DocumentPath } from "../../model/document.ts";
import { watchReference } from "../media/references.ts";
import { openPointer } from "../navigation.ts";
import { untilAborted } from "./dom.ts";

/** Tells `listener` how to open the place, or that there is no such file. Its path starts where a card's does. */
export function watchPlace(
  from: DocumentPath,
  { file, lines }: { file: string; lines: Lines },
  listener: (open?: (beside: boolean) => void) => void,
): () => void {
  return watchReference(from, file, "card", (found) =>
    listener(
      found.state === "ready" ? (beside) => openPointer(passageOfLines(found.path, lines), { beside }) : undefined,
    ),
  );
}

/** Makes a link of inline code that names a place, for as long as its file exists. */
export function activatePlace(code: HTMLElement, from: DocumentPath, signal: AbortSignal): void {
  const place = placeInCode(code.textContent);
  if (!place) return;
  const stop = watchPlace(from, place, (open) => {
    code.classList.toggle("md-link", open !== undefined);
    code.role = open ? "link" : null;
    code.tabIndex = open ? 0 : -1;
    code.onclick = (event) => open?.(event.altKey);
    code.onkeydown = (event) => void (event.key === "Enter" && open?.(false));
  });
  untilAborted(signal, stop);
}
