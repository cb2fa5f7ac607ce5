import { useLayoutEffect, useRef, useState } from "preact/compat";
import { edgeMiddle } from "../../../model/paint/edges/shapes.ts";
import { Input } from "../../ui/form.tsx";
import { showFailure, toast } from "../../ui/toast.ts";
import { nameItem } from "../actions/selection.ts";
import { useBoard, useEditor } from "../editor.ts";
import type { Editing } from "../state.ts";

const FIELD = { width: 220, height: 28, gap: 4 };

/** The field for a frame's or an edge's label, or a card's title. */
export function NameEditor() {
  const editing = useBoard((state) => state.editing);
  return editing?.part === "name" && <NameField key={editing.id} editing={editing} />;
}

function NameField({ editing }: { editing: Editing }) {
  const editor = useEditor();
  const { scene, camera } = editor;
  const field = useRef<HTMLInputElement>(null);
  useBoard((state) => state.restingAt);
  const { id } = editing;
  const find = () => {
    const card = scene.board.cards.get(id);
    return { card, routed: card ? undefined : scene.routed(id) };
  };
  const [first] = useState(find);
  const { card, routed } = scene.has(id) ? find() : first;
  const key = card && card.type !== "group" ? "title" : "label";
  const name = (card ? card[key] : routed?.edge.label) ?? "";

  useLayoutEffect(() => field.current?.select(), []);

  const point = card ?? (routed && edgeMiddle(routed));
  if (!point) return null;
  const { x, y } = camera.toScreen(point);
  const [left, top] = card ? [x, y - FIELD.height - FIELD.gap] : [x - FIELD.width / 2, y - FIELD.height / 2];
  const within = (place: number, room: number) => Math.max(FIELD.gap, Math.min(place, room - FIELD.gap));
  const save = ({ value, defaultValue }: HTMLInputElement) => {
    // A field holds one line, so an untouched label of several lines must not be written back.
    const isChanged = value !== defaultValue.replace(/[\r\n]/g, "");
    if (isChanged && scene.has(id)) nameItem(editor, id, value.trim(), editing).catch(showFailure);
    else if (isChanged) toast(`What you were naming was deleted, so this was not saved: ${value}`, { isFailure: true });
    if (editor.state.editing === editing) editor.stopEditing();
  };
  return (
    <Input
      ref={field}
      autoFocus
      aria-label={key === "title" ? "Card title" : card ? "Frame label" : "Edge label"}
      placeholder={key === "title" ? "Title" : "Label"}
      defaultValue={name}
      className="absolute shadow-float"
      style={{
        left: within(left, camera.width - FIELD.width),
        top: within(top, camera.height - FIELD.height),
        width: FIELD.width,
      }}
      onBlur={(event) => save(event.currentTarget)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        event.preventDefault();
        if (event.key === "Escape") event.currentTarget.value = event.currentTarget.defaultValue;
        editor.focus();
      }}
    />
  );
}
