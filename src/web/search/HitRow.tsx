import { clsx } from "clsx";
import type { ComponentProps } from "preact/compat";
import { isSource } from "../../model/board/card.ts";
import { fileName, folderOf } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import type { SearchHit } from "../../model/wire/search.ts";
import { lookOf } from "../kinds.ts";
import { DOCUMENT_DRAG_TYPE, openPointer } from "../navigation.ts";
import { pointerMenuItems } from "../pointing/actions.ts";
import { ContextMenu } from "../ui/Menu.tsx";

/** In a narrow panel the first match must come early, or it is below the lines that are shown. */
const LEAD = 48;

const withoutMarkup = (text: string) => text.replace(/\*\*|`+|!?\[\[|\]\]|(?<!\S)#{1,6} |-{3,}/g, "");

function shortLead(text: string): string {
  const characters = [...text];
  return characters.length > LEAD
    ? `…${characters
        .slice(-LEAD)
        .join("")
        .replace(/^\S{0,16} /, "")}`
    : text;
}

function Snippet({ hit: { pointer, snippet, marks } }: { hit: SearchHit }) {
  const isCode = isSource(pointer.path);
  const shown = isCode ? String : withoutMarkup;
  const parts = marks.flatMap(({ from, to }, index) => [
    shown(index === 0 ? shortLead(snippet.slice(0, from)) : snippet.slice(marks[index - 1]?.to, from)),
    <mark key={from} className="rounded-xs bg-selected/20 text-ink">
      {snippet.slice(from, to)}
    </mark>,
  ]);
  return (
    <span className={clsx("wrap-anywhere line-clamp-4 text-muted", isCode && "font-mono text-xs")}>
      {parts}
      {shown(snippet.slice(marks.at(-1)?.to))}
    </span>
  );
}

/** A click shows the place; with Ctrl or Cmd, beside the open document. It can also be dragged to a board or a chat. */
export function HitRow({ hit, className, ...rest }: { hit: SearchHit } & ComponentProps<"button">) {
  const { pointer } = hit;
  const line = pointer.kind === "passage" && isSource(pointer.path) ? `:${pointer.from.line}` : "";
  const name = documentName(pointer.path) + line;
  const headings = hit.headings.filter((heading, index) => index > 0 || heading.toLowerCase() !== name.toLowerCase());
  const Icon = lookOf(pointer.path).icon;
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
        onDragStart={({ dataTransfer }) => dataTransfer?.setData(DOCUMENT_DRAG_TYPE, JSON.stringify(pointer))}
        onClick={({ ctrlKey, metaKey }) => openPointer(pointer, { beside: ctrlKey || metaKey })}
        className={clsx(
          "flex w-full flex-col gap-0.5 rounded-md px-2 py-1.5 text-left text-sm hover:bg-hover aria-selected:bg-hover",
          className,
        )}
        {...rest}
      >
        <span className="flex w-full items-center gap-1.5" title={pointer.path}>
          <Icon size={13} className="text-faint" />
          <span className="truncate text-faint">
            <span className="mr-1.5 font-medium text-ink">{name}</span>
            <span className="text-xs">{fileName(folderOf(pointer.path))}</span>
          </span>
        </span>
        {headings.length > 0 && (
          <span className="flex w-full gap-1 text-faint text-xs" title={headings.join(" › ")}>
            {headings.length > 1 && (
              <>
                <span className="min-w-4 shrink-1000 truncate">{headings.slice(0, -1).join(" › ")}</span>›
              </>
            )}
            <span className="truncate">{headings.at(-1)}</span>
          </span>
        )}
        <Snippet hit={hit} />
      </button>
    </ContextMenu>
  );
}
