import { clsx } from "clsx";
import { Columns2, X } from "lucide-react";
import { useEffect, useRef } from "preact/compat";
import { type DocumentPath, fileName, folderOf } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import { lookOf, wholeDocument } from "../kinds.ts";
import { closeTabs, otherPane, type Pane, type PaneId, placeTab } from "../layout/layout.ts";
import { closeTab, showInPane, useLayout } from "../layout/store.ts";
import { DOCUMENT_DRAG_TYPE } from "../navigation.ts";
import { pointerMenuItems } from "../pointing/actions.ts";
import { IconButton } from "../ui/Button.tsx";
import { ContextMenu, type MenuEntry } from "../ui/Menu.tsx";
import { watchSize } from "../ui/Resizer.tsx";
import { ACTIONS } from "./actions.ts";

const TAB_DRAG_TYPE = "application/x-onlythis-tab";

function dropTarget(to: PaneId, before?: DocumentPath) {
  return {
    onDragOver(event: DragEvent) {
      if (event.dataTransfer?.types.includes(DOCUMENT_DRAG_TYPE)) event.preventDefault();
    },
    onDrop(event: DragEvent) {
      const dragged = event.dataTransfer?.getData(DOCUMENT_DRAG_TYPE);
      if (!dragged) return;
      event.preventDefault();
      event.stopPropagation();
      const from = (event.dataTransfer?.getData(TAB_DRAG_TYPE) || undefined) as PaneId | undefined;
      useLayout.setState((layout) => placeTab(layout, JSON.parse(dragged).path, { from, to, before }));
    },
  };
}

function tabMenu({ id, tabs }: Pane, path: DocumentPath): MenuEntry[] {
  const pointers = wholeDocument(path);
  return [
    ...(pointers.length > 0 ? pointerMenuItems(() => pointers) : []),
    "separator",
    {
      label: "Move to the other pane",
      icon: Columns2,
      run: () => useLayout.setState((layout) => placeTab(layout, path, { from: id, to: otherPane(id) })),
    },
    { label: "Close", icon: X, run: () => closeTab(id, path) },
    {
      label: "Close the others",
      icon: X,
      disabled: tabs.length === 1,
      run: () => useLayout.setState((layout) => closeTabs(layout, (tab, pane) => pane === id && tab !== path)),
    },
  ];
}

export function TabStrip({ pane, active, label }: { pane: Pane; active: boolean; label: string }) {
  return (
    <nav aria-label={label} className="flex h-full min-w-0 flex-1" {...dropTarget(pane.id)}>
      <ul
        className="flex min-w-0 items-center gap-0.5 overflow-x-auto [scrollbar-width:none]"
        onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}
      >
        {pane.tabs.map((path) => (
          <Tab key={path} pane={pane} path={path} active={active} />
        ))}
      </ul>
    </nav>
  );
}

function Tab({ pane, path, active }: { pane: Pane; path: DocumentPath; active: boolean }) {
  const element = useRef<HTMLLIElement>(null);
  const isCurrent = path === pane.current;
  useEffect(() => {
    const tab = element.current;
    if (!isCurrent || !tab?.parentElement) return;
    return watchSize(tab.parentElement, () => tab.scrollIntoView({ inline: "nearest", block: "nearest" }));
  }, [isCurrent]);
  const Icon = lookOf(path).icon;
  const name = documentName(path);
  const hasNamesake = pane.tabs.some((tab) => tab !== path && fileName(tab) === fileName(path));

  return (
    <ContextMenu items={() => tabMenu(pane, path)}>
      <li
        ref={element}
        draggable
        onDragStart={({ dataTransfer }) => {
          dataTransfer?.setData(DOCUMENT_DRAG_TYPE, JSON.stringify({ kind: "whole", path }));
          dataTransfer?.setData(TAB_DRAG_TYPE, pane.id);
        }}
        onAuxClick={(event) => event.button === 1 && closeTab(pane.id, path)}
        {...dropTarget(pane.id, path)}
        className={clsx(
          "group flex h-7 max-w-[min(14rem,55vw)] shrink-0 select-none items-center rounded-md pr-0.5",
          isCurrent ? "bg-hover" : "hover:bg-hover/60",
          isCurrent && active ? "text-ink" : "text-faint",
        )}
      >
        <button
          type="button"
          title={path}
          aria-current={isCurrent ? "page" : undefined}
          onClick={() => showInPane(pane.id, path)}
          className="flex h-full min-w-0 items-center gap-1.5 rounded-md pr-0.5 pl-2"
        >
          <Icon size={14} className="text-faint" />
          <span className="truncate font-medium">{name}</span>
          {hasNamesake && <span className="truncate text-faint text-xs">{fileName(folderOf(path))}</span>}
        </button>
        <IconButton
          size="sm"
          label={`Close ${name}`}
          shortcut={isCurrent && active ? ACTIONS.closeTab.shortcut : undefined}
          icon={X}
          onClick={() => closeTab(pane.id, path)}
          className={clsx("focus-visible:opacity-100 group-hover:opacity-100", !isCurrent && "opacity-0")}
        />
      </li>
    </ContextMenu>
  );
}
