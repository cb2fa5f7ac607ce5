import {
  ArrowDownToLine,
  ArrowLeftToLine,
  ArrowRightToLine,
  ArrowUpToLine,
  FoldHorizontal,
  FoldVertical,
  type LucideIcon,
} from "lucide-react";
import { IconButton, keepFocus } from "../../ui/Button.tsx";
import { isInTable, TABLE_EDITS } from "../editor/typing/tables.ts";
import type { PageEditor } from "../page-editor.ts";
import { useEditorValue } from "./use-editor-value.ts";

const ICONS: [keyof typeof TABLE_EDITS, LucideIcon][] = [
  ["rowAbove", ArrowUpToLine],
  ["rowBelow", ArrowDownToLine],
  ["columnLeft", ArrowLeftToLine],
  ["columnRight", ArrowRightToLine],
  ["deleteRow", FoldVertical],
  ["deleteColumn", FoldHorizontal],
];

/** Shown while the caret is in a table. */
export function TableButtons({ editor }: { editor: PageEditor }) {
  if (!useEditorValue(editor, ({ view }) => isInTable(view.state))) return null;
  return (
    <div role="toolbar" aria-label="Table" className="flex min-w-0 items-center gap-0.5 overflow-hidden">
      <span className="pr-1">Table</span>
      {ICONS.map(([name, icon]) => (
        <IconButton
          key={name}
          size="sm"
          icon={icon}
          label={TABLE_EDITS[name].title}
          onMouseDown={keepFocus}
          onClick={() => {
            editor.view.focus();
            TABLE_EDITS[name].run(editor.view);
          }}
        />
      ))}
      <span className="mx-1 h-3.5 border-l" />
    </div>
  );
}
