import { memo, Suspense, useEffect, useLayoutEffect, useRef } from "preact/compat";
import { cardKind } from "../../../model/board/card.ts";
import { readableName } from "../../../model/board/content/title.ts";
import { isPictureCard } from "../../../model/board/framed-pictures.ts";
import type { Card } from "../../../model/board/types.ts";
import { isOnlyStyles } from "../../../model/markdown/front-matter.ts";
import { PALETTES } from "../../../model/paint/palette.ts";
import { onDemand } from "../../connection/on-demand.tsx";
import { Markdown } from "../../markdown/Markdown.tsx";
import { keepFocus } from "../../ui/Button.tsx";
import { watchSize } from "../../ui/Resizer.tsx";
import { fitToContent } from "../actions/selection.ts";
import { followOverflow } from "../contents/overflow.ts";
import { useBoard, useEditor } from "../editor.ts";
import { markInk } from "../render/picture-ground.ts";
import { FramesOver } from "./FramesOver.tsx";
import { FileCard, LinkCard } from "./SourceCards.tsx";

const CardEditor = onDemand(() => import("../../page/CardEditor.tsx"));

/** Past this, a card that is being written scrolls and no longer grows. */
const TALLEST_GROWN = 900;

function TextCard({ card }: { card: Card }) {
  const editor = useEditor();
  const isEditing = useBoard(({ editing }) => editing?.id === card.id && editing.part === "text");
  if (isEditing) return <TextEditor card={card} />;
  const text = card.text ?? "";
  const toggleTask = (next: string) => editor.type(card.id, next);
  return (
    <div ref={followOverflow} className="card-text">
      <Title card={card} />
      {card.plain ? (
        <div className="whitespace-pre-wrap">{text}</div>
      ) : (
        <Markdown
          text={isOnlyStyles(text) ? "" : text}
          from={editor.path}
          onToggleTask={editor.isWritable ? toggleTask : undefined}
        />
      )}
    </div>
  );
}

const Title = ({ card }: { card: Card }) => card.title && <div className="mb-2 font-semibold">{card.title}</div>;

function TextEditor({ card }: { card: Card }) {
  const editor = useEditor();
  const box = useRef<HTMLDivElement>(null);
  // Straight from the scene: `card` follows a frame later, and an old text would take back the last key.
  const text = useBoard(() => editor.scene.board.cards.get(card.id)?.text ?? "").replace(/\r\n?/g, "\n");
  const hasTyped = useRef(false);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    // Only a card that held all its text follows it: one that already scrolled was given its size on purpose.
    let fitted = element.offsetHeight;
    return watchSize(element, () => {
      const now = editor.scene.board.cards.get(card.id);
      const height = Math.min(TALLEST_GROWN, element.offsetHeight);
      const grows = now && hasTyped.current && height > now.height && fitted <= now.height + 44;
      fitted = element.offsetHeight;
      if (grows) editor.type(card.id, now.text ?? "", height);
    });
  }, [editor, card.id]);

  const type = (next: string) => {
    hasTyped.current = true;
    editor.type(card.id, next);
  };
  const finish = () => {
    editor.focus();
    editor.stopEditing();
  };
  return (
    <div ref={box} className="card-text" data-own-input>
      <Title card={card} />
      <Suspense fallback={<EarlyField text={text} onChange={type} onDone={finish} />}>
        <CardEditor
          text={text}
          from={editor.path}
          caretAt={editor.state.editing?.caret}
          onChange={type}
          onCaret={(caret) => Object.assign(editor, { caret })}
          onDone={finish}
        />
      </Suspense>
    </div>
  );
}

/** Takes the keys that are typed while the real editor is still loading. */
function EarlyField({ text, onChange, onDone }: { text: string; onChange(text: string): void; onDone(): void }) {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);
  return (
    <textarea
      ref={field}
      aria-label="Card text"
      className="field-sizing-content block w-full resize-none outline-none"
      defaultValue={text}
      onChange={(event) => onChange(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onDone();
      }}
    />
  );
}

/** A nearby card as real elements, over the same card painted on the canvas. */
export const CardView = memo(function CardView({ card }: { card: Card }) {
  const editor = useEditor();
  const { id, x, y, width, height } = card;
  const isSelected = useBoard((state) => state.selection.has(id));
  const mark = useBoard((state) => state.marks.get(id));
  const palette = PALETTES[useBoard((state) => state.theme)];
  const tint = palette.tint(card.color);
  const style = {
    left: x,
    top: y,
    width,
    height,
    zIndex: editor.scene.depthOf(id),
    "--card-fill": tint.fill,
    "--card-border": tint.border,
  };
  return (
    <article
      className="board-card"
      aria-label={readableName(card) || "Empty card"}
      style={style}
      data-card-id={id}
      data-kind={cardKind(card)}
      data-colored={tint === palette.tint(undefined) ? undefined : ""}
      data-selected={isSelected ? "" : undefined}
      data-mark={mark}
    >
      <div className="card-body" onLoadCapture={({ target }) => target instanceof HTMLImageElement && markInk(target)}>
        {card.type === "text" && <TextCard card={card} />}
        {card.type === "file" && <FileCard card={card} />}
        {card.type === "link" && <LinkCard card={card} />}
      </div>
      {isPictureCard(card) && (
        <div className="pointer-events-none absolute inset-0 overflow-clip">
          <FramesOver card={card} />
        </div>
      )}
      <button
        type="button"
        className="card-more"
        aria-label="Show all"
        title="This card holds more. Fit it to its content (Shift+F)"
        disabled={!editor.isWritable}
        onMouseDown={keepFocus}
        onClick={() => fitToContent(editor, [card])}
      />
    </article>
  );
});
