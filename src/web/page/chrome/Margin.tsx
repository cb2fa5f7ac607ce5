import { Check, Undo2 } from "lucide-react";
import type { UnseenHunk } from "../../../model/wire/history.ts";
import { PIN_SIZE, Pin } from "../../pointing/Pin.tsx";
import { IconButton, Tooltip } from "../../ui/Button.tsx";
import { type Mark, visibleMarks } from "../editor/marks.ts";
import { keepChange, undoChange } from "../marks/review.ts";
import type { PageEditor } from "../page-editor.ts";
import { useEditorValue } from "./use-editor-value.ts";

const BUTTONS_HEIGHT = 24;
const LONGEST_QUOTE = 240;

function describe({ client, removed, from, to, isOfSeveral }: UnseenHunk): string {
  if (!removed) return isOfSeveral ? `${client} last edited this new text` : `${client} added this`;
  const quote = removed.length > LONGEST_QUOTE ? `${removed.slice(0, LONGEST_QUOTE)}…` : removed;
  if (isOfSeveral) return `${client} last edited this, which was “${quote}”`;
  return `${client} ${from === to ? "removed" : "replaced"} “${quote}”`;
}

/** In the editor's own estimates, so that placing a mark reads nothing from the DOM. */
function extentOf({ view }: PageEditor, { from, to }: Mark): { top: number; height: number } {
  const { top, type } = view.lineBlockAt(from);
  // Where lines were only removed, the bar is beside them and not beside the line that is left.
  const removed = from === to && Array.isArray(type) ? type.find(({ widget }) => widget) : undefined;
  if (removed) return { top: removed.top + view.documentPadding.top, height: removed.height };
  return { top: top + view.documentPadding.top, height: view.lineBlockAt(Math.max(from, to - 1)).bottom - top };
}

/** Equal for as long as the margin looks the same, which spares most keystrokes a render. */
const layoutOf = (editor: PageEditor): string =>
  JSON.stringify(
    visibleMarks(editor.view).map((mark) => [
      mark.kind,
      mark.thread,
      mark.hunk?.receipt,
      mark.hunk?.hunk,
      extentOf(editor, mark),
    ]),
  );

/** A bar beside each mark, which also shows for a rendered table or diagram, a pin for each thread, and Keep and Undo for agents' changes. */
export function Margin({ editor }: { editor: PageEditor }) {
  useEditorValue(editor, layoutOf);
  let taken = 0;
  const counts = new Map<string, number>();
  // One hunk has several marks once its lines have been moved apart.
  const keyOf = ({ receipt, hunk }: UnseenHunk) => {
    const id = `${receipt}.${hunk}`;
    counts.set(id, (counts.get(id) ?? 0) + 1);
    return `${id}.${counts.get(id)}`;
  };
  return visibleMarks(editor.view)
    .sort((a, b) => a.from - b.from || Number(!a.hunk) - Number(!b.hunk))
    .map((mark, index) => {
      const extent = extentOf(editor, mark);
      const { hunk, kind, thread } = mark;
      const key = hunk ? keyOf(hunk) : thread ? `${kind} of ${thread}` : `${kind}${index}`;
      const bar = (
        <div
          key={key}
          data-mark={kind}
          data-removed={mark.from === mark.to || undefined}
          className="page-bar"
          style={extent}
        />
      );
      if (!hunk && !thread) return bar;
      // Marks in one paragraph share its top, so their buttons go one below the other.
      const top = Math.max(extent.top, taken);
      taken = top + (hunk ? BUTTONS_HEIGHT : PIN_SIZE);
      if (!hunk)
        return (
          <div key={key}>
            {bar}
            {thread && <Pin id={thread} className="left-full mt-0.5 ml-0.5" style={{ top }} />}
          </div>
        );
      return (
        <div key={key}>
          <Tooltip label={describe(hunk)} side="left">
            {bar}
          </Tooltip>
          <fieldset aria-label={describe(hunk)} className="absolute left-full @max-sm:-ml-2 ml-1 flex" style={{ top }}>
            <IconButton size="sm" label="Keep this change" icon={Check} onClick={() => keepChange(editor, hunk)} />
            <IconButton
              size="sm"
              label={`Undo: ${describe(hunk)}`}
              icon={Undo2}
              onClick={() => undoChange(editor, hunk)}
            />
          </fieldset>
        </div>
      );
    });
}
