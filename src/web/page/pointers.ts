import { mapOffset, touches } from "../../model/change/map.ts";
import { invertChange } from "../../model/change/text.ts";
import { Refusal } from "../../model/errors.ts";
import { headingsOf, sectionPointer } from "../../model/page/outline.ts";
import type { PageSession } from "../../model/page/session.ts";
import { type Pointer, passageOf } from "../../model/pointer.ts";
import type { Range } from "../../model/text.ts";
import { stopAll, transport } from "../connection/transport.ts";
import { reportSelection } from "../pointing/panes.ts";
import type { PageEditor } from "./page-editor.ts";

const MOST_SAVES = 5;
const REPORT_DELAY_MS = 80;

/** Resolves once all that the person sees is in the file, or is their side of a stored conflict (P4). */
export async function saveAll(session: PageSession): Promise<void> {
  const isSaved = () => session.isStored;
  for (let saves = 0; saves < MOST_SAVES && !isSaved(); saves++) {
    if (transport.status() !== "online")
      throw new Refusal("SAVE_FAILED", "Your typing cannot be saved while onlythis is not running.", "Start it again.");
    await session.save();
    if (session.state.failure) break;
  }
  const { failure, phase, path } = session.state;
  if (phase === "missing") throw new Refusal("NOT_FOUND", `${path} no longer exists.`, "Save it again first.");
  if (failure && (phase === "unreadable" || !isSaved())) throw Refusal.from(failure);
  if (!isSaved()) throw new Refusal("SAVE_FAILED", "Your typing is not saved yet.", "Try again in a moment.");
}

/** Where a range of the editor is in the file, once all is saved. */
function inFile(session: PageSession, { from, to }: Range): Range {
  const toFile = invertChange(session.typing());
  if (touches(toFile, { from, to }))
    throw new Refusal("CONFLICT", "Those words are in a conflict.", "Choose a side below the page first.");
  return { from: mapOffset(from, toFile), to: mapOffset(to, toFile) };
}

const passage = ({ state, base }: PageSession, range: Range) => passageOf(state.path, base.version, base.plain, range);

function sectionAt(session: PageSession, inEditor: number): Pointer | undefined {
  const position = mapOffset(inEditor, invertChange(session.typing()));
  const { plain } = session.base;
  const headings = session.state.phase === "page" ? headingsOf(plain) : [];
  const heading = headings.find(
    ({ from, bodyFrom }) => from <= position && position <= bodyFrom - (plain[bodyFrom - 1] === "\n" ? 1 : 0),
  );
  return heading && (sectionPointer(session.state.path, headings, heading) ?? passage(session, heading));
}

export async function pagePointers({ session }: PageEditor): Promise<Pointer[]> {
  await saveAll(session);
  return [{ kind: "whole", path: session.state.path }];
}

/** The section whose heading starts at `position`. */
export async function sectionPointers({ session, view }: PageEditor, position: number): Promise<Pointer[]> {
  const headingLine = () => position <= view.state.doc.length && view.state.doc.lineAt(position).text;
  const meant = headingLine();
  await saveAll(session);
  const pointer = headingLine() === meant && sectionAt(session, position);
  if (!pointer) throw new Refusal("POINTER_GONE", "That heading has just changed.", "Point at it again.");
  return [pointer];
}

const hasSelection = ({ view }: PageEditor) => !view.state.selection.main.empty;

export async function selectionPointers(editor: PageEditor): Promise<Pointer[]> {
  await saveAll(editor.session);
  return hasSelection(editor)
    ? [passage(editor.session, inFile(editor.session, editor.view.state.selection.main))]
    : [];
}

/** What a shortcut means: the selection, else the section whose heading has the caret, else the page. */
export async function caretPointers(editor: PageEditor): Promise<Pointer[]> {
  // Decided before saving: a selection that another edit takes away meanwhile must not widen to the page (P2).
  if (hasSelection(editor)) return selectionPointers(editor);
  const page = await pagePointers(editor);
  const section = sectionAt(editor.session, editor.view.state.selection.main.head);
  return section ? [section] : page;
}

/** Tells the daemon what is selected. The editor's selection outlasts its focus, and so does the report. */
export function followSelection(editor: PageEditor, pane: string): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let turn = 0;

  function report(): void {
    const mine = ++turn;
    clearTimeout(timer);
    if (!hasSelection(editor)) return void reportSelection(pane, null);
    timer = setTimeout(async () => {
      // A selection in text that cannot be saved has no pointer. The page shows why.
      const pointers = await selectionPointers(editor).catch(() => []);
      if (mine === turn) reportSelection(pane, pointers[0] ?? null);
    }, REPORT_DELAY_MS);
  }

  report();
  return stopAll(
    editor.onUpdate(({ selectionSet, docChanged }) => (selectionSet || docChanged) && report()),
    transport.onStatus(report),
    () => {
      turn++;
      clearTimeout(timer);
    },
  );
}
