import type { DocumentPath } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import { transport } from "../transport.ts";
import { showFailure, toast } from "../ui/toast.ts";
import type { Reveal } from "./view.ts";

/** The data of such a drag is a `Pointer` as JSON. */
export const DOCUMENT_DRAG_TYPE = "application/x-onlythis-pointer";

export interface Destination {
  path: DocumentPath;
  beside?: boolean;
  reveal?: Reveal;
}

let navigate: (destination: Destination) => void = () => {};

/** Called once by whatever hosts the views: the shell, or the frame inside a chat. */
export function onNavigate(handler: (destination: Destination) => void): void {
  navigate = handler;
}

export function openDocument(path: DocumentPath, { beside }: { beside?: boolean } = {}): void {
  navigate({ path, beside });
}

export function openPointer(pointer: Pointer, options: { focus?: boolean; beside?: boolean } = {}): void {
  navigate({ path: pointer.path, beside: options.beside, reveal: { pointer, focus: options.focus ?? true } });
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
