import type { DocumentPath } from "../model/document.ts";
import type { Pointer } from "../model/pointer.ts";
import { transport } from "./connection/transport.ts";
import { claimFocus } from "./ui/focus.ts";
import { showFailure, toast } from "./ui/toast.ts";

/** The data of such a drag is a `Pointer` as JSON. */
export const DOCUMENT_DRAG_TYPE = "application/x-onlythis-pointer";

export interface Destination {
  path: DocumentPath;
  beside?: boolean;
  reveal?: Reveal;
}

let navigate: (destination: Destination) => void = () => {};

/** Called once by whatever hosts the views: the shell, or the board inside a chat. */
export function onNavigate(handler: (destination: Destination) => void): void {
  navigate = handler;
}

export function openDocument(path: DocumentPath, { beside }: { beside?: boolean } = {}): void {
  navigate({ path, beside });
}

export function openPointer(pointer: Pointer, options: { focus?: boolean; beside?: boolean } = {}): void {
  navigate({
    path: pointer.path,
    beside: options.beside,
    reveal: claimFocus({ pointer, focus: options.focus ?? true }),
  });
}

/** Goes to the first of our links in `text`, or says why it cannot. */
export async function openLink(text: string): Promise<void> {
  try {
    const [pointer] = await transport.request("pointer.parse", { text });
    if (pointer) openPointer(pointer);
    else toast("There is no onlythis link in that text.");
  } catch (error) {
    showFailure(error);
  }
}

/** A place to scroll to and highlight. Each request is a new object, even for the same place. */
export interface Reveal {
  pointer: Pointer;
  /** False when an agent asks, or the person has gone on to a panel: the caret then stays where the person has it. */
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
