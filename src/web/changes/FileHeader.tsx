import { clsx } from "clsx";
import { Check, ChevronDown, ChevronRight, SquareArrowOutUpRight, Undo2 } from "lucide-react";
import { memo } from "preact/compat";
import { type DocumentPath, fileName, folderOf, isAtOrUnder } from "../../model/document.ts";
import type { ChangedFile } from "../../model/wire/changes.ts";
import { useProject } from "../connection/project.ts";
import { Button, IconButton, keepFocus } from "../ui/Button.tsx";
import { printNumber } from "../ui/wording.ts";
import { clickTo, keep, openFile, undo } from "./actions.ts";
import { KEYS } from "./keys.ts";
import { reshape } from "./store.ts";

/** A file in another root, such as a worktree, goes by that root's name. */
export function shortPath(path: DocumentPath): string {
  const root = useProject.getState().roots.find(({ folder }) => isAtOrUnder(path, folder));
  return root ? root.name + path.slice(root.folder.length) : path;
}

export function Tally({ files }: { files: ChangedFile[] }) {
  const sum = (side: "added" | "removed") =>
    files.reduce((all, { hunks }) => hunks.reduce((own, hunk) => own + (hunk.item ? 0 : hunk[side]), all), 0);
  const [added, removed] = [sum("added"), sum("removed")];
  return (
    <span className="flex shrink-0 gap-1.5 text-xs tabular-nums">
      {added > 0 && <span className="text-added">+{printNumber(added)}</span>}
      {removed > 0 && <span className="text-removed">−{printNumber(removed)}</span>}
    </span>
  );
}

export const FileHeader = memo(function FileHeader({ file, isOpen }: { file: ChangedFile; isOpen: boolean }) {
  const { path, from, status, isSeen, reason } = file;
  const folder = folderOf(shortPath(path));
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const origin = from && (folderOf(from) === folderOf(path) ? fileName(from) : shortPath(from));
  const tags = [
    { added: "New", deleted: "Deleted", changed: "" }[status],
    origin && `Moved from ${origin}`,
    file.folded,
  ];
  return (
    <fieldset
      aria-label={shortPath(path)}
      className="flex h-[37px] min-w-0 items-center gap-1 border-y bg-panel pr-1.5"
    >
      <button
        type="button"
        aria-expanded={isOpen}
        title={path}
        onMouseDown={keepFocus}
        onClick={() => reshape(path, { isOpen: !isOpen })}
        className="flex h-full min-w-0 flex-1 items-center gap-2 overflow-hidden pr-1 pl-2.5 text-left"
      >
        <Chevron size={14} className="text-faint" />
        <span className="flex min-w-0 whitespace-nowrap">
          {folder && <span className="min-w-0 truncate text-faint">{folder}/</span>}
          <span className={clsx("max-w-full shrink-0 truncate font-medium", isSeen && "text-muted")}>
            {fileName(path)}
          </span>
        </span>
        <Tally files={[file]} />
        <span className="min-w-0 shrink-[4] truncate text-faint text-xs">{tags.filter(Boolean).join(" · ")}</span>
      </button>
      {status !== "deleted" && (
        <IconButton
          size="sm"
          label="Open the file"
          shortcut={KEYS.open}
          icon={SquareArrowOutUpRight}
          onClick={() => openFile({ file })}
        />
      )}
      <Button
        size="sm"
        variant="ghost"
        icon={Check}
        hint="Keep all of this file's changes, and mark it as seen"
        shortcut={KEYS.keepFile}
        disabled={isSeen}
        onMouseDown={keepFocus}
        onClick={clickTo(keep, { file })}
      >
        {isSeen ? "Seen" : "Keep"}
      </Button>
      <Button
        size="sm"
        variant="ghost"
        icon={Undo2}
        hint="Undo all of this file's changes that are shown here"
        shortcut={KEYS.undoFile}
        disabled={reason !== undefined}
        onMouseDown={keepFocus}
        onClick={clickTo(undo, { file })}
      >
        Undo
      </Button>
    </fieldset>
  );
});
