import type { DocumentPath } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";

/** A place to scroll to and highlight. Each request is a new object, even for the same place. */
export interface Reveal {
  pointer: Pointer;
  /** False when an agent asks: the caret then stays where the person has it. */
  focus: boolean;
}

/** What the shell gives the view of one document. The view fills its pane, and is mounted anew for another path. */
export interface ViewProps {
  pane: string;
  path: DocumentPath;
  /** Whether this is the pane last used, which takes the shortcuts. */
  active: boolean;
  reveal?: Reveal;
}
