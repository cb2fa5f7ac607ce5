import { Command, FileSearch, PanelLeft, Plus, Settings, Trash2 } from "lucide-react";
import { lazy } from "react";
import { useProject } from "../connection/project.ts";
import { type LeftPanel, useSides } from "../layout/sides.ts";
import { IconButton } from "../ui/Button.tsx";
import { Menu } from "../ui/Menu.tsx";
import { ACTIONS, buttonFor } from "./actions.ts";
import { type PanelTab, SidePanel } from "./SidePanel.tsx";
import { creationItems } from "./tree/commands.ts";
import { FileTree } from "./tree/FileTree.tsx";

const SearchPanel = lazy(() => import("../search/SearchPanel.tsx"));

const TABS: PanelTab<LeftPanel>[] = [
  { name: "files", title: "Files", action: ACTIONS.files, content: <FileTree /> },
  { name: "search", title: "Search", action: ACTIONS.search, content: <SearchPanel /> },
];

export function LeftSide() {
  const current = useSides((sides) => sides.left);
  const project = useProject(({ roots }) => roots[0]);
  return (
    <SidePanel
      side="left"
      label="Files and search"
      tabs={TABS}
      current={current}
      onChoose={(name) => ACTIONS[name].run()}
      tools={
        <>
          <Menu items={creationItems}>
            <IconButton label="New" icon={Plus} />
          </Menu>
          <IconButton icon={PanelLeft} {...buttonFor(ACTIONS.left)} />
        </>
      }
      foot={
        <div className="flex h-10 shrink-0 items-center border-t pr-1.5 pl-3.5">
          <h1 title={project?.folder} className="mr-auto truncate pr-1 font-medium text-muted">
            {project?.name}
          </h1>
          <IconButton side="top" icon={FileSearch} {...buttonFor(ACTIONS.open)} />
          <IconButton side="top" icon={Command} {...buttonFor(ACTIONS.commands)} />
          <IconButton side="top" icon={Trash2} {...buttonFor(ACTIONS.trash)} />
          <IconButton side="top" icon={Settings} {...buttonFor(ACTIONS.settings)} />
        </div>
      }
    />
  );
}
