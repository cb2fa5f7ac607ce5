import { EditorView } from "@codemirror/view";
import type { Pointer } from "../../../model/pointer.ts";
import { transport } from "../../connection/transport.ts";
import { DOCUMENT_DRAG_TYPE } from "../../navigation.ts";
import { showFailure, toast } from "../../ui/toast.ts";
import { documentPath } from "./document.ts";
import { insertLater } from "./later.ts";

async function markdownFor(view: EditorView, file: File): Promise<string> {
  const { reference } = await transport.upload(file, file.name || "image.png", view.state.facet(documentPath));
  const label = file.name.replace(/\.\w+$/, "").replace(/[[\]\\|]/g, " ");
  return `${/^(image|video|audio)\//.test(file.type) ? "!" : ""}[${label}](${reference})`;
}

async function linksFor(view: EditorView, files: File[]): Promise<string> {
  if (transport.status() !== "online") toast("It will be added when onlythis is running again. Keep this tab open.");
  const links: string[] = [];
  for (const file of files) await markdownFor(view, file).then((link) => links.push(link), showFailure);
  return links.join("\n");
}

async function wikilinkTo(view: EditorView, { path }: Pointer): Promise<string> {
  const [name] = await transport.request("wikilink.names", { from: view.state.facet(documentPath), paths: [path] });
  if (!name) toast(`A wikilink cannot name ${path}.`, { isFailure: true });
  return name ? `[[${name}]]` : "";
}

/** Pasted and dropped files are saved as attachments; a file dragged from the tree becomes a wikilink. */
export const attachments = EditorView.domEventHandlers({
  paste({ clipboardData }, view) {
    const files = [...(clipboardData?.files ?? [])];
    // Office programs put a picture of the copied text beside the text itself.
    const isRichText = ["text/plain", "text/html"].every((type) => clipboardData?.getData(type));
    if (files.length === 0 || isRichText || view.state.readOnly) return false;
    void insertLater(view, view.state.selection.main.to, linksFor(view, files));
    return true;
  },
  drop(event, view) {
    const files = [...(event.dataTransfer?.files ?? [])];
    const dragged = event.dataTransfer?.getData(DOCUMENT_DRAG_TYPE);
    if (view.state.readOnly || (files.length === 0 && !dragged)) return false;
    const at = view.posAtCoords({ x: event.clientX, y: event.clientY }, false);
    void insertLater(view, at, dragged ? wikilinkTo(view, JSON.parse(dragged)) : linksFor(view, files));
    // A board behind a card's editor must not take the same drop.
    event.stopPropagation();
    return true;
  },
});
