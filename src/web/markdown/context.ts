import type { DocumentPath } from "../../model/document.ts";

export interface RenderContext {
  /** The document that relative links start from. */
  from: DocumentPath;
  /** Aborted when the result is taken off the screen. */
  signal: AbortSignal;
  /** The embeds that this text is inside of, outermost first. */
  within?: string[];
  /** Without it, task boxes cannot be clicked. */
  onToggleTask?(newText: string): void;
}
