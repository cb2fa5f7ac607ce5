import { clsx } from "clsx";
import type { ComponentProps } from "react";
import { documentName, folderOf } from "../../model/document.ts";
import type { SearchHit } from "../../model/wire/search.ts";
import { pointerMenuItems } from "../pointing/commands.ts";
import { iconOf } from "../shell/file-icon.ts";
import { DOCUMENT_DRAG_TYPE, openPointer } from "../shell/navigation.ts";
import { ContextMenu } from "../ui/ContextMenu.tsx";

export const hitKey = ({ pointer }: SearchHit): string => JSON.stringify(pointer);

function Snippet({ hit: { snippet, marks } }: { hit: SearchHit }) {
  const parts = marks.flatMap(({ from, to }, index) => [
    snippet.slice(marks[index - 1]?.to ?? 0, from),
    <mark key={from} className="rounded-xs bg-selected/20 text-ink">
      {snippet.slice(from, to)}
    </mark>,
  ]);
  return (
    <span className="wrap-anywhere line-clamp-4 text-muted">
      {parts}
      {snippet.slice(marks.at(-1)?.to ?? 0)}
    </span>
  );
}

/** A click shows the place; with Ctrl or Cmd, beside the open document. It can also be dragged to a board or a chat. */
export function HitRow({ hit, className, ...rest }: { hit: SearchHit } & ComponentProps<"button">) {
  const { pointer } = hit;
  const name = documentName(pointer.path);
  const headings = hit.headings.filter((heading, index) => index > 0 || heading.toLowerCase() !== name.toLowerCase());
  const Icon = iconOf(pointer.path);
  const items = [
    { label: "Open beside", run: () => openPointer(pointer, { beside: true }) },
    "separator" as const,
    ...pointerMenuItems(() => [pointer]),
  ];
  return (
    <ContextMenu items={items}>
      <button
        type="button"
        draggable
        onDragStart={({ dataTransfer }) => dataTransfer.setData(DOCUMENT_DRAG_TYPE, JSON.stringify(pointer))}
        onClick={({ ctrlKey, metaKey }) => openPointer(pointer, { beside: ctrlKey || metaKey })}
        className={clsx(
          "flex w-full flex-col gap-0.5 rounded-md px-2 py-1.5 text-left text-sm hover:bg-hover aria-selected:bg-hover",
          className,
        )}
        {...rest}
      >
        <span className="flex w-full items-center gap-1.5" title={pointer.path}>
          <Icon size={13} className="text-faint" />
          <span className="truncate font-medium text-ink">{name}</span>
          <span className="min-w-0 flex-1 truncate text-faint text-xs">{folderOf(pointer.path)}</span>
        </span>
        {headings.length > 0 && (
          <span className="w-full truncate text-faint text-xs" title={headings.join(" › ")}>
            {headings.join(" › ")}
          </span>
        )}
        <Snippet hit={hit} />
      </button>
    </ContextMenu>
  );
}
