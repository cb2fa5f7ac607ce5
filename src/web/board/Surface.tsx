import { type RefObject, useEffectEvent, useId, useLayoutEffect, useRef } from "preact/compat";
import { cardKind } from "../../model/board/card.ts";
import { readableName } from "../../model/board/content/title.ts";
import { documentName } from "../../model/kinds.ts";
import { counted } from "../../model/text.ts";
import { stopAll } from "../connection/transport.ts";
import { ContextMenu } from "../ui/Menu.tsx";
import { watchSize } from "../ui/Resizer.tsx";
import { CardView } from "./cards/CardView.tsx";
import { GestureMarks, Handles } from "./controls/Handles.tsx";
import { contextMenuOf } from "./controls/Toolbars.tsx";
import { useBoard, useEditor } from "./editor.ts";
import { followKeyboard, followTransfers } from "./gestures/keys-and-clipboard.ts";
import { PointerInput } from "./gestures/pointer-input.ts";
import { Renderer } from "./render/renderer.ts";
import { isPointingIn } from "./state.ts";

interface SurfaceProps {
  /** Holds the surface and its controls. */
  root: RefObject<HTMLElement | null>;
  active: boolean;
}

/** The board itself: its layers, and the input that they take. */
export function Surface({ root, active }: SurfaceProps) {
  const editor = useEditor();
  const surface = useRef<HTMLDivElement>(null);
  const cards = useRef<HTMLDivElement>(null);
  const helpId = useId();
  const tool = useBoard((state) => state.tool);
  const isBusy = useBoard((state) => state.restingAt === undefined && state.status.state !== "unreadable");
  const isUnreadable = useBoard((state) => state.status.state === "unreadable");
  const isOverLine = useBoard(({ hovered }) => hovered !== undefined && editor.scene.board.edges.has(hovered));
  // Some browsers aim a clipboard event at the body whatever has the focus.
  const isOurs = useEffectEvent(() => {
    const focused = document.activeElement;
    if (isPointingIn(editor.state)) return false;
    return !isUnreadable && (focused === document.body ? active : (root.current?.contains(focused) ?? false));
  });

  useLayoutEffect(() => {
    const element = surface.current;
    const [board, live, lifted] = element?.querySelectorAll<HTMLCanvasElement>(":scope > canvas") ?? [];
    if (!element || !board || !live || !lifted || !cards.current) return;
    editor.surface = element;
    const renderer = new Renderer(editor, { board, live, lifted, cards: cards.current });
    const pointer = new PointerInput(editor, element);
    const shown = new AbortController();
    const listening = { editor, pointer, isOurs: () => isOurs(), signal: shown.signal };
    followKeyboard(listening);
    followTransfers(listening);
    const stopResizing = watchSize(element, () => editor.camera.resize(element.clientWidth, element.clientHeight));
    return stopAll(
      stopResizing,
      () => shown.abort(),
      () => pointer.close(),
      () => renderer.close(),
    );
  }, [editor]);

  return (
    <>
      <ContextMenu items={() => contextMenuOf(editor)}>
        {/* Around the surface, whose own listeners must first select what the menu is for. */}
        <div className="contents">
          <div
            ref={surface}
            role="application"
            aria-roledescription="board"
            aria-label={`Board ${documentName(editor.path)}`}
            aria-describedby={helpId}
            aria-busy={isBusy}
            inert={isUnreadable}
            // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keyboard itself
            tabIndex={0}
            className="board-surface pannable"
            data-tool={tool}
            data-over={isOverLine ? "line" : undefined}
          >
            <canvas className="board-layer" hidden />
            <canvas className="board-layer" hidden />
            <canvas className="board-layer" hidden />
            <div ref={cards} className="board-layer">
              <MountedCards />
            </div>
            <Handles />
            <GestureMarks />
          </div>
        </div>
      </ContextMenu>
      <p id={helpId} hidden>
        Alt and an arrow key go to the next card, and Enter edits it. N adds a card. Control or Command F opens an
        outline of all cards.
      </p>
      <SpokenSelection />
    </>
  );
}

function MountedCards() {
  const mounted = useBoard((state) => state.mounted);
  return mounted.map((card) => <CardView key={card.id} card={card} />);
}

function SpokenSelection() {
  const editor = useEditor();
  const selection = useBoard((state) => state.selection);
  const [card] = selection.size === 1 ? editor.selectedCards() : [];
  const words = card ? `${readableName(card)}, ${cardKind(card)}` : counted(selection.size, "item");
  // As a label and not as text, so that the card's words are on the page only once.
  return (
    <div aria-live="polite" className="sr-only">
      {selection.size > 0 && <span key={words} role="img" aria-label={`Selected: ${words}`} />}
    </div>
  );
}
