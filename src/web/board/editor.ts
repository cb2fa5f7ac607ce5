import { createContext, use } from "preact/compat";
import { createStore, useStore } from "zustand";
import { newId } from "../../model/board/card.ts";
import { centreOf, type Point } from "../../model/board/geometry.ts";
import type { BoardOp } from "../../model/board/ops.ts";
import type { BoardChange, Card } from "../../model/board/types.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { type Look, PALETTES, READING_ZOOM } from "../../model/paint/palette.ts";
import type { Pointer } from "../../model/pointer.ts";
import { offerSaver } from "../connection/saving.ts";
import { trackUnsent, transport } from "../connection/transport.ts";
import type { Reveal } from "../navigation.ts";
import { Camera } from "../ui/camera.ts";
import { showFailure, toast } from "../ui/toast.ts";
import { Highlights } from "./highlights.ts";
import { measureGlyphWidth } from "./paint-canvas.ts";
import { Scene } from "./scene/scene.ts";
import { type BoardState, type Editing, FIRST_STATE, NOTHING } from "./state.ts";
import { keepUndo, takeUndo } from "./sync/kept-undo.ts";
import { BoardSession } from "./sync/session.ts";
import type { UndoStack } from "./sync/undo-stack.ts";

/** One open board: its content, camera, selection and edits. Gestures and controls act through it. */
export class BoardEditor {
  readonly path: DocumentPath;
  readonly store = createStore<BoardState>(() => FIRST_STATE);
  readonly scene = new Scene();
  readonly camera = new Camera();
  readonly undoStack: UndoStack;
  readonly highlights: Highlights;
  readonly session: BoardSession;
  /** The element that takes the keyboard and the pointer. */
  surface?: HTMLElement;
  /** Where the pointer is in the pane, while it is over the board. */
  pointerAt?: Point;
  /** Where the caret is in the text of the card that is being written. */
  caret?: number;

  readonly #withdrawSaver = offerSaver(() => this.session.saved());

  constructor(path: DocumentPath) {
    this.path = path;
    this.undoStack = takeUndo(path);
    this.scene.onChange(() => this.#forgetVanished());
    this.highlights = new Highlights(path, this.scene, this.camera, this.store);
    const unsentKey = `board ${newId()}`;
    this.session = new BoardSession(path, this.scene, transport, {
      status: (status) => this.set({ status }),
      arrived: (ids, by) => this.highlights.announce(ids, by),
      corrected: (planned, actual) => this.undoStack.correct(planned, actual),
      unsent: (hasUnsent) => trackUnsent(unsentKey, hasUnsent),
      stuck: (stuck) => this.set({ stuck }),
      notice: (message) => toast(message, { isFailure: true }),
      writingIn: () => this.#writingIn(),
      writeOn: (id) => this.#writeOn(id),
    });
  }

  get state(): BoardState {
    return this.store.getState();
  }

  get isWritable(): boolean {
    const { status } = this.state;
    return status.state === "ready" && status.writable;
  }

  set(change: Partial<BoardState>): void {
    this.store.setState(change);
  }

  look(zoom = this.camera.zoom): Look {
    return { palette: PALETTES[this.state.theme], zoom, glyphWidth: measureGlyphWidth };
  }

  close(): void {
    this.stopEditing();
    keepUndo(this.session.path, this.undoStack);
    this.highlights.close();
    this.#withdrawSaver();
    this.session.close().catch(showFailure);
  }

  /** Makes one undoable step, or says why it cannot. Edits in a row with the same `run` make one step together. */
  edit(ops: BoardOp[], run?: unknown): BoardChange {
    if (ops.length === 0) return [];
    return this.#write(() => this.undoStack.record(this.scene.board, this.session.edit(ops), run));
  }

  type(id: string, text: string, height?: number): void {
    const card = this.scene.board.cards.get(id);
    const { editing } = this.state;
    if (card)
      this.#write(() => this.undoStack.record(this.scene.board, this.session.type(card, text, height), editing));
  }

  undoOrRedo(direction: "undo" | "redo"): void {
    this.stopEditing();
    const change = this.#write(() => this.undoStack[direction](this.scene.board, (ops) => this.session.edit(ops)));
    if (change.length > 0) this.select(change.filter(({ on }) => on === "card").map(({ id }) => id));
    // A step that was skipped has left the stack without changing the board.
    else this.set({ revision: this.state.revision + 1 });
  }

  select(ids: Iterable<string>): void {
    const selection = new Set([...ids].filter((id) => this.scene.has(id)));
    const { selection: old, editing } = this.state;
    if (editing && !(selection.size === 1 && selection.has(editing.id))) this.stopEditing();
    if (selection.size !== old.size || [...selection].some((id) => !old.has(id))) this.set({ selection });
  }

  /** Only a reveal that the person asked for takes the selection and the keyboard. */
  reveal({ pointer, focus }: Reveal): void {
    if (pointer.kind === "cards") {
      this.highlights.reveal(pointer.ids);
      if (focus) this.select(pointer.ids);
    }
    if (focus) this.focus();
  }

  /** Moves the view only if they are not in it. */
  showCards(ids: Iterable<string>): void {
    const box = this.scene.boxAround(ids);
    if (box) this.camera.bringIntoView(box);
  }

  selectedCards(): Card[] {
    return this.scene.cardsOf(this.state.selection);
  }

  selectionPointer(): Pointer | null {
    const ids = this.selectedCards().map(({ id }) => id);
    return ids.length > 0 ? { kind: "cards", path: this.path, ids } : null;
  }

  /** The selection, once all that the person has done to the board is on disk (P4). */
  readonly pointers = async (): Promise<Pointer[]> => {
    const pointer = this.selectionPointer();
    const failure = await this.session.saved();
    if (failure) throw new Refusal(failure.code, "Your last edits must be saved first.", failure.message);
    return pointer ? [pointer] : [];
  };

  /** Where something new goes: under the pointer if that is on the board, else in the middle of the view. */
  landingPoint(): Point {
    return this.pointerAt ? this.camera.toBoard(this.pointerAt) : centreOf(this.camera.view());
  }

  startEditing(editing: Editing): void {
    if (!this.isWritable || !this.scene.has(editing.id)) return;
    if (!editing.isNew) this.stopEditing();
    this.session.endSpell();
    this.caret = editing.caret;
    this.select([editing.id]);
    const card = editing.part === "text" ? this.scene.board.cards.get(editing.id) : undefined;
    const { mounted } = this.state;
    // Mounted now and not on the next frame, so that the very next key lands in the card.
    const isAbsent = card && !mounted.some(({ id }) => id === card.id);
    this.set({ editing, mounted: isAbsent ? [...mounted, card] : mounted });
    if (card && this.camera.zoom < READING_ZOOM) this.camera.bringIntoView(card, 1);
  }

  stopEditing(): void {
    const { editing } = this.state;
    if (!editing) return;
    this.set({ editing: undefined });
    const isLeftEmpty =
      editing.isNew && editing.part === "text" && !this.scene.board.cards.get(editing.id)?.text?.trim();
    if (isLeftEmpty && this.scene.has(editing.id)) this.edit([{ op: "remove", id: editing.id }], editing);
  }

  focus(): void {
    this.surface?.focus({ preventScroll: true });
  }

  /**
   * Once the person has gone on to the drawer or to History, a change to the card is one that they may have asked for. So
   * it is if they have left the window without typing a key.
   */
  #writingIn(): string | undefined {
    const { editing } = this.state;
    if (editing?.part !== "text" || !this.surface?.contains(document.activeElement)) return undefined;
    return this.session.hasTypedIn(editing.id) || document.hasFocus() ? editing.id : undefined;
  }

  #writeOn(id: string): void {
    // The card that is left now holds the other side's words, so it stays even if it was new.
    this.set({ editing: undefined });
    this.startEditing({ id, part: "text", caret: this.caret });
    this.showCards([id]);
  }

  #write(attempt: () => BoardChange): BoardChange {
    try {
      if (!this.isWritable) throw new Refusal("READ_ONLY", "This board is read-only.");
      return attempt();
    } catch (error) {
      showFailure(error);
      return [];
    }
  }

  #isCheckDue = false;

  /** Waits until the change is over, because a replay takes pending cards off the board for a moment. */
  #forgetVanished(): void {
    if (this.#isCheckDue) return;
    this.#isCheckDue = true;
    queueMicrotask(() => {
      this.#isCheckDue = false;
      const { revision, selection, editing, playing } = this.state;
      const surviving = (ids: ReadonlySet<string>) => {
        const kept = [...ids].filter((id) => this.scene.has(id));
        return kept.length === ids.size ? ids : kept.length > 0 ? new Set(kept) : NOTHING;
      };
      this.set({
        revision: revision + 1,
        selection: surviving(selection),
        playing: surviving(playing),
        // A name's field outlasts its item, or the rest of the name would run as shortcuts.
        editing: editing && (editing.part === "name" || this.scene.has(editing.id)) ? editing : undefined,
      });
      this.highlights.refresh();
    });
  }
}

export const EditorContext = createContext<BoardEditor | undefined>(undefined);

export function useEditor(): BoardEditor {
  const editor = use(EditorContext);
  if (!editor) throw new Error("A part of a board was rendered outside its view.");
  return editor;
}

export const useBoard = <T>(pick: (state: BoardState) => T): T => useStore(useEditor().store, pick);
