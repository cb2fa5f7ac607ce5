import { syntaxTree } from "@codemirror/language";
import type { EditorView } from "@codemirror/view";
import { Ellipsis } from "lucide-react";
import { useEffect, useRef, useState } from "preact/compat";
import { leafAt, levelOf } from "../../../model/markdown/structure.ts";
import { stopAll } from "../../connection/transport.ts";
import { pointerMenuItems } from "../../pointing/actions.ts";
import { IconButton } from "../../ui/Button.tsx";
import { Menu } from "../../ui/Menu.tsx";
import type { PageEditor } from "../page-editor.ts";
import { sectionPointers } from "../pointers.ts";

const HANDLE_SIZE = 24;

function headingAtHeight(view: EditorView, clientY: number): { at: number; top: number } | undefined {
  const block = view.lineBlockAtHeight(clientY - view.documentTop);
  const node = leafAt(syntaxTree(view.state), block.to);
  if (!node || !levelOf(node) || node.from < block.from) return undefined;
  const text = view.coordsAtPos(block.to, -1);
  if (!text) return undefined;
  return {
    at: node.from,
    top: (text.top + text.bottom - HANDLE_SIZE) / 2 - view.documentTop + view.documentPadding.top,
  };
}

/** The menu of the heading that the mouse is over, in the margin. */
export function HeadingHandle({ editor }: { editor: PageEditor }) {
  const [heading, setHeading] = useState<ReturnType<typeof headingAtHeight>>();
  const host = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const { view } = editor;
    const listening = new AbortController();
    const show = (next?: typeof heading) => {
      if (host.current?.querySelector("[aria-expanded=true]")) return;
      setHeading((shown) => (shown?.at === next?.at && shown?.top === next?.top ? shown : next));
    };
    view.scrollDOM.addEventListener("mousemove", (event) => show(headingAtHeight(view, event.clientY)), listening);
    view.scrollDOM.addEventListener("mouseleave", () => show(), listening);
    const stop = editor.onUpdate(({ docChanged, changes }) => {
      if (!docChanged || !host.current) return;
      setHeading((shown) => shown && { ...shown, at: changes.mapPos(shown.at, 1) });
      show();
    });
    return stopAll(stop, () => listening.abort());
  }, [editor]);

  if (!heading) return null;
  return (
    <div ref={host} className="absolute right-full mr-4 flex" style={{ top: heading.top }}>
      <SectionMenu editor={editor} at={heading.at} />
    </div>
  );
}

/** Add to chat, Copy link and Only this, for the section whose heading starts at `at`. */
export function SectionMenu({ editor, at, className }: { editor: PageEditor; at: number; className?: string }) {
  return (
    <Menu items={() => pointerMenuItems(() => sectionPointers(editor, at))}>
      <IconButton size="sm" label="Point at this section" icon={Ellipsis} className={className} />
    </Menu>
  );
}
