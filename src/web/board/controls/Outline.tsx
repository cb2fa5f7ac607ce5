import { clsx } from "clsx";
import {
  File,
  FileCode,
  FileText,
  Film,
  Frame,
  Globe,
  Image,
  type LucideIcon,
  Music,
  StickyNote,
  X,
} from "lucide-react";
import { useEffect, useId, useMemo, useRef, useState } from "preact/compat";
import { type CardKind, cardKind } from "../../../model/board/card.ts";
import { readableName } from "../../../model/board/content/title.ts";
import { counted } from "../../../model/text.ts";
import { IconButton, keepFocus } from "../../ui/Button.tsx";
import { Input } from "../../ui/form.tsx";
import { scrollToRow, useRowsInSight } from "../../ui/rows.ts";
import { goTo } from "../actions/selection.ts";
import { useBoard, useEditor } from "../editor.ts";
import { findRows, outlineRows } from "../scene/outline.ts";

const CATCH_UP_MS = 30;
const ROW_HEIGHT = 28;
const ICONS: Record<CardKind, LucideIcon> = {
  text: StickyNote,
  markdown: StickyNote,
  page: FileText,
  code: FileCode,
  image: Image,
  video: Film,
  audio: Music,
  file: File,
  link: Globe,
  frame: Frame,
};

/** Every card as a searchable list: how the keyboard and a screen reader reach those that are only painted on the canvas. */
export function Outline({ request }: { request: object }) {
  const editor = useEditor();
  const listId = useId();
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  const selection = useBoard((state) => state.selection);
  const latest = useBoard((state) => state.revision);
  const [revision, setRevision] = useState(latest);
  // Sorting all cards takes too long to come before the frame that shows an edit.
  useEffect(() => {
    const timer = setTimeout(setRevision, CATCH_UP_MS, latest);
    return () => clearTimeout(timer);
  }, [latest]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the board lives outside Preact, and `revision` stands for it
  const allRows = useMemo(() => outlineRows(editor.scene.board), [editor, revision]);
  const rows = useMemo(() => findRows(allRows, query), [allRows, query]);
  const current = selection.size === 1 ? rows.findIndex(({ card }) => selection.has(card.id)) : -1;
  const inSight = useRowsInSight(list, rows.length, ROW_HEIGHT);

  useEffect(() => {
    if (!request) return;
    field.current?.focus();
    field.current?.select();
  }, [request]);
  useEffect(() => {
    if (current >= 0) scrollToRow(list.current, current * ROW_HEIGHT, ROW_HEIGHT);
  }, [current]);

  const go = (place: number) => {
    const card = editor.scene.board.cards.get(rows.at(place % rows.length)?.card.id ?? "");
    if (card) goTo(editor, card);
  };
  const close = () => {
    editor.focus();
    editor.set({ outline: undefined });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "ArrowDown") go(current + 1);
    else if (event.key === "ArrowUp") go(Math.max(current, 0) - 1);
    else if (event.key === "Enter" || event.key === "Escape") {
      if (event.key === "Enter") go(Math.max(current, 0));
      close();
    } else return;
    event.preventDefault();
  };

  return (
    <section
      aria-label="Outline"
      className="floating absolute top-14 right-3 flex max-h-[calc(100%-8rem)] w-72 max-w-[calc(100%-1.5rem)] flex-col"
    >
      <div className="flex items-center gap-1 p-1.5">
        <Input
          ref={field}
          role="combobox"
          aria-label="Find on this board"
          aria-expanded
          aria-controls={listId}
          aria-activedescendant={current >= 0 ? `${listId}-${current}` : undefined}
          placeholder="Find on this board"
          className="flex-1"
          value={query}
          onChange={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <IconButton label="Close the outline" shortcut="Esc" icon={X} onClick={close} />
      </div>
      <div
        ref={list}
        id={listId}
        role="listbox"
        aria-label="Cards"
        tabIndex={-1}
        className="min-h-0 overflow-y-auto px-1.5"
      >
        <div role="presentation" className="relative" style={{ height: rows.length * ROW_HEIGHT }}>
          {inSight.map((index) => {
            const row = rows[index];
            if (!row) return null;
            const kind = cardKind(row.card);
            const Icon = ICONS[kind];
            const name = readableName(row.card) || (kind === "frame" ? "Frame" : "Empty card");
            return (
              <button
                key={row.card.id}
                id={`${listId}-${index}`}
                type="button"
                role="option"
                tabIndex={-1}
                aria-label={kind === "markdown" || kind === "text" ? name : `${name}, ${kind}`}
                aria-selected={index === current}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                className="absolute flex h-7 w-full items-center gap-2 rounded-md pr-2 text-left hover:bg-hover aria-selected:bg-hover"
                style={{ top: index * ROW_HEIGHT, paddingLeft: 8 + (query ? 0 : Math.min(row.depth, 6) * 14) }}
                onMouseDown={keepFocus}
                onClick={() => go(index)}
              >
                <Icon size={14} style={{ color: editor.look().palette.tint(row.card.color).label }} />
                <span className={clsx("truncate", kind === "frame" && "font-medium")}>{name}</span>
              </button>
            );
          })}
        </div>
      </div>
      <p role="status" className="px-3 py-1.5 text-faint text-xs">
        {rows.length === 0 && query ? "No card has those words." : counted(rows.length, "card")}
      </p>
    </section>
  );
}
