import { FileCode, FilePen, SquareArrowOutUpRight } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "preact/compat";
import { linesOf, printLines } from "../../../model/board/code.ts";
import { codeRows, gutterWidth } from "../../../model/board/code-card.ts";
import type { Card } from "../../../model/board/types.ts";
import { fileName } from "../../../model/document.ts";
import { counted } from "../../../model/text.ts";
import { IS_EMBEDDED, useAnswer } from "../../connection/transport.ts";
import { element } from "../../markdown/dom.ts";
import { highlightCodeIn } from "../../markdown/on-demand.ts";
import { useReference } from "../../media/references.ts";
import { openInEditor } from "../../open-in-editor.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { openItem } from "../actions/selection.ts";
import { followOverflow } from "../contents/overflow.ts";
import { useEditor } from "../editor.ts";
import { DownloadLink } from "./DownloadLink.tsx";
import "../../markdown/markdown.css";

/** Lines of a source file, or the start of one. `fallback` stands in for a file that cannot be shown as text. */
export default function CodeCard({ card, fallback }: { card: Card; fallback: ReactNode }) {
  const editor = useEditor();
  const { id, file = "", subpath } = card;
  const events = ["media.changed" as const, "document.moved" as const];
  const { value: code, failure } = useAnswer("card.code", { board: editor.path, id, file, subpath }, events);
  const reference = useReference(editor.path, file, "card");
  if (code === null || failure) return fallback;
  if (!code) return null;
  const { path, lines, text, more, loss } = code;
  const given = linesOf(subpath);
  const recount = () =>
    given && editor.edit([{ op: "update", id, subpath: printLines({ ...given, version: code.version }) }]);
  return (
    <>
      <header className="sticky top-0 z-1 flex h-9 touch-none items-center border-b bg-(--card-fill) pr-1 pl-3.5 text-muted text-sm">
        <FileCode size={14} className="shrink-0" />
        <span className="ml-2 truncate font-medium" title={path}>
          {card.title ?? fileName(path)}
        </span>
        <span className="mx-2 min-w-0 flex-1 basis-0 truncate text-faint text-xs">
          {card.title ? path : path.slice(0, -fileName(path).length)}
        </span>
        {!IS_EMBEDDED && !subpath && reference?.state === "ready" && <DownloadLink {...reference} />}
        {!IS_EMBEDDED && (
          <IconButton label="Open in editor" icon={FilePen} onClick={() => openInEditor(path, lines?.first)} />
        )}
        <IconButton label="Open" shortcut="Enter" icon={SquareArrowOutUpRight} onClick={() => openItem(editor, id)} />
      </header>
      {loss && (
        <p role="status" className="flex flex-wrap items-center gap-2 border-b px-3.5 py-1.5 text-muted text-xs">
          <span className="flex-1">
            {loss} {text && "This is what stood there."}
          </span>
          {!text && given && code.version && editor.isWritable && (
            <Button size="sm" onClick={recount}>
              Show today's lines {given.first}–{given.last}
            </Button>
          )}
        </p>
      )}
      {text && <Code text={text} path={path} first={loss ? undefined : (lines?.first ?? 1)} />}
      {more > 0 && (
        <p className="px-3.5 pb-2 text-faint text-xs">And {counted(more, "more line")}. Open it to see them.</p>
      )}
    </>
  );
}

/** Lines that are gone have no numbers. */
function Code({ text, path, first }: { text: string; path: string; first?: number }) {
  const host = useRef<HTMLPreElement>(null);
  const rows = codeRows(text, text.length + 1);
  const shown = rows.join("\n");
  useLayoutEffect(() => {
    // A new element each time, so that colours which arrive late land on the text that they were for.
    const code = element("code", {}, shown);
    host.current?.replaceChildren(code);
    highlightCodeIn(code, fileName(path));
  }, [shown, path]);
  return (
    <div ref={followOverflow} className="card-code" data-lost={first === undefined ? "" : undefined}>
      {first !== undefined && (
        <pre data-numbers aria-hidden style={{ width: gutterWidth(first + rows.length - 1) }}>
          {rows.map((_, index) => first + index).join("\n")}
        </pre>
      )}
      <pre ref={host} />
    </div>
  );
}
