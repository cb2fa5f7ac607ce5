import { clsx } from "clsx";
import { ChevronDown, ChevronRight, Folder, Lock } from "lucide-react";
import { type CSSProperties, useEffect, useRef, useState } from "preact/compat";
import { type Failure, toFailure } from "../../../model/errors.ts";
import { LOOKS, lookOf } from "../../kinds.ts";
import { focusDocument } from "../../layout/caret.ts";
import { DOCUMENT_DRAG_TYPE } from "../../navigation.ts";
import { holdKeysFor, type Typed, takeBackFocus, textIn } from "../../ui/focus.ts";
import { FailureText, Input } from "../../ui/form.tsx";
import { copyText, showFailure, toast } from "../../ui/toast.ts";
import { createEntry, isMovable, openRow, renameEntry } from "./commands.ts";
import { type NewKind, type Row, useTree } from "./store.ts";

interface NameFieldProps {
  label: string;
  initial?: string;
  submit(name: string): Promise<void>;
  /** What is named will open, and gets the keys that follow Enter. */
  opens?: boolean;
  /** `byKey` says that the person ended it from the keyboard, and has not moved the focus themselves. */
  onDone(byKey: boolean, wasTaken: boolean): void;
}

function offerToCopy(typed: Typed): void {
  const text = textIn(typed);
  if (text)
    toast("No page was made for what you typed.", {
      isFailure: true,
      action: { label: "Copy it", run: () => copyText(text, "Copied") },
    });
}

/** Takes a name in place. A refused name stays in the field, with the reason beneath it. */
function NameField({ label, initial = "", submit, opens, onDone }: NameFieldProps) {
  const [failure, setFailure] = useState<Failure>();
  const isEnding = useRef(false);
  const input = useRef<HTMLInputElement>(null);
  /** What was typed after a name that was refused. It goes to what the next name opens. */
  const held = useRef<Typed>([]);
  const heldText = textIn(held.current).trim();
  useEffect(() => () => offerToCopy(held.current), []);

  const end = async (name: string, byKey: boolean) => {
    if (isEnding.current) return;
    isEnding.current = true;
    const { naming } = useTree.getState();
    // With many links to mend the answer takes a while, and the person may have gone on to something else.
    const hasKeys = () => document.activeElement === input.current || document.activeElement === document.body;
    let answer: Promise<void> | undefined;
    try {
      const isNew = name !== "" && name !== initial;
      if (isNew) {
        answer = submit(name);
        if (byKey && opens) holdKeysFor(answer, held.current.splice(0));
        await answer;
      }
      if (useTree.getState().naming === naming) onDone(byKey && hasKeys(), isNew);
    } catch (error) {
      isEnding.current = false;
      if (answer) held.current = takeBackFocus(answer);
      if (!textIn(held.current).trim()) held.current = [];
      if (input.current) return setFailure(toFailure(error));
      showFailure(error);
      offerToCopy(held.current);
    }
  };

  return (
    <div className="relative min-w-0 flex-1">
      <Input
        ref={input}
        autoFocus
        aria-label={label}
        aria-invalid={!!failure}
        placeholder={label}
        defaultValue={initial}
        className="-ml-1 h-6! w-full px-1!"
        onFocus={(event) => event.currentTarget.select()}
        onChange={() => setFailure(undefined)}
        onClick={(event) => event.stopPropagation()}
        onBlur={(event) =>
          document.hasFocus() && !heldText && end(failure ? "" : event.currentTarget.value.trim(), false)
        }
        onKeyDown={(event) => {
          event.stopPropagation();
          if (event.key === "Escape") void end("", true);
          if (event.key !== "Enter") return;
          // Or its line break would be typed into what takes the focus next.
          event.preventDefault();
          void end(event.currentTarget.value.trim(), true);
        }}
      />
      {(failure || heldText) && (
        <div className="floating absolute top-7 right-1 -left-1 px-2">
          {failure && <FailureText failure={failure} />}
          {heldText && (
            <p className="wrap-anywhere my-1.5 line-clamp-4 whitespace-normal text-muted text-xs">
              Kept for the page: {heldText}
            </p>
          )}
        </div>
      )}
    </div>
  );
}

export const ROW_HEIGHT = 28;

/** The data of such a drag is the path of a file or folder that may be moved. */
export const ENTRY_DRAG_TYPE = "application/x-onlythis-entry";

export const rowId = (index: number): string => `tree-row-${index}`;

const ROW_CLASS = "absolute inset-x-1.5 flex select-none items-center gap-1.5 rounded-md pr-1.5";

const placed = (top: number, depth: number): CSSProperties => ({
  top,
  height: ROW_HEIGHT,
  paddingLeft: 8 + depth * 14,
});

const focusTree = () => document.querySelector<HTMLElement>("[role=tree]")?.focus();

function endNaming(byKey: boolean): void {
  if (byKey) focusTree();
  useTree.setState({ naming: undefined });
}

interface TreeRowProps {
  row: Row;
  index: number;
  top: number;
  isActive: boolean;
  isDropTarget: boolean;
}

export function TreeRow({ row, index, top, isActive, isDropTarget }: TreeRowProps) {
  const { path, label, isFolder, root } = row;
  const isOpen = useTree(({ open }) => open.has(path));
  const hasCursor = useTree(({ cursor }) => cursor === path);
  const isRenaming = useTree(({ naming }) => !!naming && "rename" in naming && naming.rename === path);
  const Icon = !isFolder ? lookOf(path).icon : isOpen ? ChevronDown : ChevronRight;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree keeps the focus and takes the keys for its rows
    // biome-ignore lint/a11y/useFocusableInteractive: as above, through aria-activedescendant
    <div
      id={rowId(index)}
      role="treeitem"
      aria-label={label}
      aria-level={row.depth + 1}
      aria-posinset={row.place}
      aria-setsize={row.siblings}
      aria-expanded={isFolder ? isOpen : undefined}
      aria-selected={isActive}
      data-row={index}
      title={isRenaming ? undefined : path}
      draggable={!isRenaming && !root}
      onDragStart={({ dataTransfer }) => {
        if (isMovable(row)) dataTransfer?.setData(ENTRY_DRAG_TYPE, path);
        if (!isFolder) dataTransfer?.setData(DOCUMENT_DRAG_TYPE, JSON.stringify({ kind: "whole", path }));
      }}
      onClick={(event) => {
        focusTree();
        openRow(row, event.ctrlKey || event.metaKey);
      }}
      onDblClick={() => isFolder || isRenaming || focusDocument()}
      style={placed(top, row.depth)}
      className={clsx(
        ROW_CLASS,
        isActive ? "bg-hover text-ink" : "text-muted hover:bg-hover/60",
        hasCursor && "ring-selected ring-inset group-focus:ring-1 group-data-[state=open]:ring-1",
        isDropTarget && "bg-selected/15",
        isRenaming && "z-10",
      )}
    >
      <Icon size={14} className="text-faint" />
      {isRenaming ? (
        <NameField
          label="New name"
          initial={label}
          submit={(name) => renameEntry(path, isFolder, name)}
          onDone={endNaming}
        />
      ) : (
        <span className={clsx("truncate", root && "font-medium")}>{label}</span>
      )}
      {root && !root.writable && <Lock size={12} role="img" aria-label="Read-only" className="ml-auto text-faint" />}
    </div>
  );
}

export function NewRow({ kind, folder, top, depth }: { kind: NewKind; folder: string; top: number; depth: number }) {
  const Icon = kind === "folder" ? Folder : LOOKS[kind].icon;
  const onDone = (byKey: boolean, wasTaken: boolean) => {
    endNaming(byKey);
    if (wasTaken && kind !== "folder") focusDocument();
  };
  return (
    <div
      role="treeitem"
      tabIndex={-1}
      aria-selected={false}
      style={placed(top, depth)}
      className={clsx(ROW_CLASS, "z-10")}
    >
      <Icon size={14} className="text-faint" />
      <NameField
        label={`Name of the ${kind}`}
        submit={(name) => createEntry(kind, folder, name)}
        opens={kind === "page"}
        onDone={onDone}
      />
    </div>
  );
}
