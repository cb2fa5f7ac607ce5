import type { DocumentPath } from "../../model/document.ts";
import { followVault } from "../connection/vault.ts";

let lastAnswer = true;

/** Until the daemon answers, a page is taken to be like the one before it, so that its lines seldom jump. */
export const probablyReflows = (): boolean => lastAnswer;

/** Tells whether a page's paragraphs run on over single line breaks: as on GitHub, unless its Obsidian vault says no. */
export function followReflow(path: DocumentPath, listener: (reflows: boolean) => void): () => void {
  return followVault(path, (vault) => {
    lastAnswer = vault?.strictLineBreaks ?? true;
    listener(lastAnswer);
  });
}
