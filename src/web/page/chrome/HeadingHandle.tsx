import { syntaxTree } from "@codemirror/language";
import type { EditorView } from "@codemirror/view";
import { useEffect, useRef, useState } from "react";
import type { PageEditor } from "../page-editor.ts";
import { SectionMenu } from "./SectionMenu.tsx";

const HANDLE_SIZE = 24;

function headingAtHeight(view: EditorView, clientY: number): { at: number; top: number } | undefined {
  const block = view.lineBlockAtHeight(clientY - view.documentTop);
  const node = syntaxTree(view.state).topNode.childAfter(block.from)?.childAfter(block.from);
  if (!node?.name.includes("Heading") || node.from > block.to || node.from < block.from) return undefined;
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
      if (!docChanged) return;
      setHeading((shown) => shown && { ...shown, at: changes.mapPos(shown.at, 1) });
      show();
    });
    return () => {
      listening.abort();
      stop();
    };
  }, [editor]);

  if (!heading) return null;
  return (
    <div ref={host} className="absolute right-full mr-4 flex" style={{ top: heading.top }}>
      <SectionMenu editor={editor} at={heading.at} />
    </div>
  );
}
