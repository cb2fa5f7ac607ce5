import { ChevronsDown, ChevronsUp, Info } from "lucide-react";
import { memo, useState } from "preact/compat";
import type { ChangedFile } from "../../model/wire/changes.ts";
import { IconButton, keepFocus } from "../ui/Button.tsx";
import { count } from "../ui/wording.ts";
import type { Block, Span } from "./blocks.ts";
import { FileHeader } from "./FileHeader.tsx";
import { HunkButtons, Lines, type Picked } from "./Lines.tsx";
import { reshape, useChanges } from "./store.ts";

const LINES_A_STEP = 20;

export function showLines({ path }: ChangedFile, span: Span): void {
  reshape(path, { shown: [...(useChanges.getState().shapes.get(path)?.shown ?? []), span] });
}

function Gap({ block: { file, line, count: hidden } }: { block: Extract<Block, { type: "gap" }> }) {
  const step = (label: string, icon: typeof ChevronsUp, from: number) => (
    <IconButton
      size="sm"
      label={label}
      icon={icon}
      onMouseDown={keepFocus}
      onClick={() => showLines(file, { from, count: LINES_A_STEP })}
    />
  );
  const isLong = hidden > 2 * LINES_A_STEP;
  return (
    <div className="changes-gap">
      <button
        type="button"
        className="h-full hover:text-ink"
        onMouseDown={keepFocus}
        onClick={() => showLines(file, { from: line, count: hidden })}
      >
        Show {count(hidden, "unchanged line")}
      </button>
      {isLong && line > 1 && step(`Show the first ${LINES_A_STEP}`, ChevronsDown, line)}
      {isLong &&
        line + hidden <= file.lines &&
        step(`Show the last ${LINES_A_STEP}`, ChevronsUp, line + hidden - LINES_A_STEP)}
    </div>
  );
}

function Picture({ side, url, isLoaded }: { side: "Before" | "After"; url?: string; isLoaded: boolean }) {
  const [size, setSize] = useState("");
  return (
    <figure className="flex min-w-0 flex-1 flex-col items-center gap-1.5">
      <div className="flex h-50 w-full items-center justify-center text-faint text-xs">
        {url ? (
          <img
            src={url}
            alt={side}
            className="changes-picture"
            onLoad={({ currentTarget: image }) => setSize(` · ${image.naturalWidth} × ${image.naturalHeight}`)}
          />
        ) : (
          isLoaded && (side === "Before" ? "There is no copy of it." : "It is too large to show here.")
        )}
      </div>
      <figcaption className="text-faint text-xs">
        <span className={side === "Before" ? "text-removed" : "text-added"}>{side}</span>
        {url && size}
      </figcaption>
    </figure>
  );
}

interface BlockViewProps {
  block: Block;
  isOpen: boolean;
  picked?: Picked;
}

export const BlockView = memo(function BlockView({ block, isOpen, picked }: BlockViewProps) {
  const { file } = block;
  switch (block.type) {
    case "header":
      return <FileHeader file={file} isOpen={isOpen} />;
    case "lines":
      return <Lines block={block} picked={picked} />;
    case "gap":
      return <Gap block={block} />;
    case "item":
      return (
        <>
          <p className="h-7 truncate pt-1.5 pr-16 pl-8 text-muted text-xs/5">{block.hunk.item?.label}</p>
          <HunkButtons file={file} hunk={block.hunk} />
        </>
      );
    case "note":
      return (
        <p className="flex min-h-9 items-center gap-2 px-2.5 py-2 text-faint">
          <Info size={14} />
          {file.reason ? `This cannot be undone. ${file.reason}` : file.note}
        </p>
      );
    case "pictures": {
      const { before, after } = file.content?.pictures ?? {};
      return (
        <div className="flex h-62 gap-4 p-3">
          {file.status !== "added" && <Picture side="Before" url={before} isLoaded={!!file.content} />}
          {file.status !== "deleted" && <Picture side="After" url={after} isLoaded={!!file.content} />}
        </div>
      );
    }
  }
});
