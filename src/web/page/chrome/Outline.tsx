import { EditorView } from "@codemirror/view";
import { useEffect, useRef, useState } from "preact/compat";
import { shownWords } from "../../../model/page/heading-names.ts";
import { headingsOf } from "../../../model/page/outline.ts";
import { stopAll } from "../../connection/transport.ts";
import { decodeEntities } from "../../markdown/dom.ts";
import { useRowsInSight } from "../../ui/rows.ts";
import type { PageEditor } from "../page-editor.ts";
import { SectionMenu } from "./HeadingHandle.tsx";
import { useEditorValue } from "./use-editor-value.ts";

const ROW_HEIGHT = 26;
const AFTER_TYPING_MS = 300;

const withoutMarks = (heading: string) => shownWords(heading, decodeEntities).replace(/\[\[|\]\]|==/g, "") || heading;

function useHeadings(editor: PageEditor) {
  const [headings, setHeadings] = useState(() => headingsOf(editor.session.text()));
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = editor.onUpdate(({ docChanged }) => {
      if (!docChanged) return;
      clearTimeout(timer);
      timer = setTimeout(() => setHeadings(headingsOf(editor.session.text())), AFTER_TYPING_MS);
    });
    return stopAll(stop, () => clearTimeout(timer));
  }, [editor]);
  return headings;
}

export default function Outline({ editor }: { editor: PageEditor }) {
  const headings = useHeadings(editor);
  const current = useEditorValue(editor, ({ view }) =>
    headings.findLastIndex(({ from }) => from <= view.state.selection.main.head),
  );
  const scroller = useRef<HTMLElement>(null);
  const inSight = useRowsInSight(scroller, headings.length, ROW_HEIGHT);

  function goTo(from: number): void {
    const { view } = editor;
    const line = view.state.doc.lineAt(Math.min(from, view.state.doc.length));
    view.dispatch({ selection: { anchor: line.to }, effects: EditorView.scrollIntoView(line.from, { y: "start" }) });
    view.focus();
  }

  return (
    <nav
      ref={scroller}
      aria-label="Outline"
      className="@xl:w-56 @xl:max-w-[35%] @max-xl:h-32 shrink-0 overflow-y-auto @max-xl:border-b p-2 text-muted"
    >
      {headings.length === 0 && <p className="p-2 text-faint">Start a line with # to make a heading.</p>}
      <div className="relative" style={{ height: headings.length * ROW_HEIGHT + 64 }}>
        {inSight.map((index) => {
          const heading = headings[index];
          if (!heading) return null;
          return (
            <div
              key={index}
              className="group absolute inset-x-0 flex items-center rounded-md hover:bg-hover"
              style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
            >
              <button
                type="button"
                aria-current={index === current}
                className="h-full min-w-0 flex-1 truncate rounded-md text-left aria-[current=true]:font-medium aria-[current=true]:text-ink"
                style={{ paddingLeft: heading.path.length * 12 - 4 }}
                onClick={() => goTo(heading.from)}
              >
                {withoutMarks(heading.text) || "Untitled"}
              </button>
              <SectionMenu
                editor={editor}
                at={heading.from}
                className="opacity-0 focus-visible:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100"
              />
            </div>
          );
        })}
      </div>
    </nav>
  );
}
