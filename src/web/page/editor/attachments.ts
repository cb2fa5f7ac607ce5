import { StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Pointer } from "../../../model/pointer.ts";
import { transport } from "../../connection/transport.ts";
import { DOCUMENT_DRAG_TYPE } from "../../navigation.ts";
import { showFailure } from "../../ui/toast.ts";
import { wikilinkName } from "./completion.ts";
import { documentPath } from "./document.ts";

const setPlace = StateEffect.define<{ upload: object; at?: number }>();

/** Where each upload under way will be inserted. The person may type on meanwhile. */
const places = StateField.define<Map<object, number>>({
  create: () => new Map(),
  update(before, transaction) {
    const after = new Map([...before].map(([upload, at]) => [upload, transaction.changes.mapPos(at)]));
    for (const effect of transaction.effects) {
      if (!effect.is(setPlace)) continue;
      if (effect.value.at === undefined) after.delete(effect.value.upload);
      else after.set(effect.value.upload, effect.value.at);
    }
    return after;
  },
});

async function markdownFor(view: EditorView, file: File): Promise<string> {
  const { reference } = await transport.upload(file, file.name || "image.png", view.state.facet(documentPath));
  const label = file.name.replace(/\.\w+$/, "").replace(/[[\]\\|]/g, " ");
  return `${/^(image|video|audio)\//.test(file.type) ? "!" : ""}[${label}](${reference})`;
}

function insertAt(view: EditorView, at: number, insert: string): void {
  const changes = view.state.changes({ from: at, insert });
  view.dispatch({ changes, selection: view.state.selection.map(changes, 1), userEvent: "input.paste" });
}

async function attach(view: EditorView, files: File[], at: number): Promise<void> {
  const upload = {};
  view.dispatch({ effects: setPlace.of({ upload, at }) });
  const links: string[] = [];
  for (const file of files) await markdownFor(view, file).then((link) => links.push(link), showFailure);
  insertAt(view, view.state.field(places).get(upload) ?? at, links.join("\n"));
  view.dispatch({ effects: setPlace.of({ upload }) });
}

/** Pasted and dropped files are saved under `attachments/`; a file dragged from the tree becomes a wikilink. */
export const attachments = [
  places,
  EditorView.domEventHandlers({
    paste({ clipboardData }, view) {
      const files = [...(clipboardData?.files ?? [])];
      // Office programs put a picture of the copied text beside the text itself.
      const isRichText = ["text/plain", "text/html"].every((type) => clipboardData?.getData(type));
      if (files.length === 0 || isRichText || view.state.readOnly) return false;
      void attach(view, files, view.state.selection.main.to);
      return true;
    },
    drop(event, view) {
      const files = [...(event.dataTransfer?.files ?? [])];
      const dragged = event.dataTransfer?.getData(DOCUMENT_DRAG_TYPE);
      if (view.state.readOnly || (files.length === 0 && !dragged)) return false;
      const at = view.posAtCoords({ x: event.clientX, y: event.clientY }, false);
      if (dragged) insertAt(view, at, `[[${wikilinkName((JSON.parse(dragged) as Pointer).path)}]]`);
      else void attach(view, files, at);
      // A board behind a card's editor must not take the same drop.
      event.stopPropagation();
      return true;
    },
  }),
];
