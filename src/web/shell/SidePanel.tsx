import { Command as CommandIcon, Diff, FileSearch, PanelLeft, PanelRight, Plus, Settings, Trash2 } from "lucide-react";
import type { TargetedKeyboardEvent } from "preact";
import { type ReactNode, useId } from "preact/compat";
import { onDemand, Waiting } from "../connection/on-demand.tsx";
import { useProject } from "../connection/project.ts";
import { type LeftPanel, type RightPanel, type Side, showRight, useSides } from "../layout/sides.ts";
import { QueuePanel } from "../pointing/QueuePanel.tsx";
import { usePointing } from "../pointing/store.ts";
import { IconButton, Tooltip } from "../ui/Button.tsx";
import type { Command } from "../ui/commands.ts";
import { Boundary } from "../ui/EmptyState.tsx";
import { Menu } from "../ui/Menu.tsx";
import { Resizer } from "../ui/Resizer.tsx";
import { ACTIONS, buttonFor, DRAWER_ACTION } from "./actions.ts";
import { SendBar } from "./SendBar.tsx";
import { creationItems } from "./tree/commands.ts";
import { FileTree } from "./tree/FileTree.tsx";

interface PanelTab<Name extends string> {
  name: Name;
  title: ReactNode;
  /** Gives the tab its tooltip. */
  action: Omit<Command, "id">;
  content: ReactNode;
}

interface SidePanelProps<Name extends string> {
  side: Side;
  label: string;
  tabs: PanelTab<Name>[];
  current: Name;
  onChoose(name: Name): void;
  /** Buttons beside the tabs. */
  tools: ReactNode;
  foot?: ReactNode;
}

const WIDTHS = { left: { min: 200, max: 480 }, right: { min: 280, max: 720 } };

/** The arrow keys go along the tabs, and Enter chooses one. */
function stepAlongTabs(event: TargetedKeyboardEvent<HTMLElement>): void {
  const tabs = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=tab]")];
  const at = tabs.indexOf(event.target as HTMLElement);
  const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  if (next === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  tabs.at(next)?.focus();
}

/** One side of the shell: a row of tabs over the chosen panel, with a line to drag for its width. */
function SidePanel<Name extends string>(props: SidePanelProps<Name>) {
  const { side, label, tabs, current, onChoose, tools, foot } = props;
  const width = useSides((sides) => sides.width[side]);
  const id = useId();
  const shown = tabs.find(({ name }) => name === current) ?? tabs[0];
  return (
    <aside
      aria-label={label}
      data-side-panel={side}
      className={`inset-y-0 flex max-sm:absolute max-sm:z-20 ${side === "left" ? "left-0" : "right-0 flex-row-reverse"}`}
    >
      <div className="isolate flex max-w-[90vw] flex-col sm:max-w-[48vw] bg-panel" style={{ width }}>
        <div className="flex h-10 shrink-0 items-center border-b px-1.5">
          <div role="tablist" aria-label={label} className="mr-auto flex gap-0.5" onKeyDown={stepAlongTabs}>
            {tabs.map(({ name, title, action }) => (
              <Tooltip key={name} label={action.title} shortcut={action.shortcut}>
                <button
                  type="button"
                  role="tab"
                  id={id + name}
                  aria-selected={name === shown?.name}
                  aria-controls={id}
                  tabIndex={name === shown?.name ? 0 : -1}
                  onClick={() => name === shown?.name || onChoose(name)}
                  className="flex h-7 items-center gap-1.5 rounded-md px-2 font-medium text-faint hover:text-ink aria-selected:bg-hover aria-selected:text-ink"
                >
                  {title}
                </button>
              </Tooltip>
            ))}
          </div>
          {tools}
        </div>
        {shown && (
          <div
            key={shown.name}
            role="tabpanel"
            id={id}
            aria-labelledby={id + shown.name}
            data-panel={shown.name}
            tabIndex={-1}
            className="min-h-0 flex-1 outline-none"
          >
            <Boundary meanwhile={<Waiting />}>{shown.content}</Boundary>
          </div>
        )}
        {foot}
      </div>
      <Resizer
        label={`Width of the ${side} side`}
        value={width}
        {...WIDTHS[side]}
        perPixel={() => (side === "left" ? 1 : -1)}
        onChange={(value) => useSides.setState((sides) => ({ width: { ...sides.width, [side]: value } }))}
      />
    </aside>
  );
}

const SearchPanel = onDemand(() => import("../search/SearchPanel.tsx"));

const LEFT_TABS: PanelTab<LeftPanel>[] = [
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
      tabs={LEFT_TABS}
      current={current}
      onChoose={(name) => ACTIONS[name].run()}
      tools={
        <>
          <IconButton icon={Diff} {...buttonFor(ACTIONS.changes)} />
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
          <IconButton side="top" icon={CommandIcon} {...buttonFor(ACTIONS.commands)} />
          <IconButton side="top" icon={Trash2} {...buttonFor(ACTIONS.trash)} />
          <IconButton side="top" icon={Settings} {...buttonFor(ACTIONS.settings)} />
        </div>
      }
    />
  );
}

const HistoryPanel = onDemand(() => import("../history/HistoryPanel.tsx"));
const DrawerPanel = onDemand(() => import("../drawer/DrawerPanel.tsx"));

export function QueueCount() {
  const queued = usePointing(({ queue }) => queue.items.length);
  if (queued === 0) return null;
  return <span className="min-w-4 rounded-full bg-accent px-1 text-center text-[11px]/4 text-on-accent">{queued}</span>;
}

const RIGHT_TABS: PanelTab<RightPanel>[] = [
  {
    name: "queue",
    title: (
      <>
        Queue <QueueCount />
      </>
    ),
    action: ACTIONS.queue,
    content: <QueuePanel send={<SendBar />} />,
  },
  { name: "history", title: "History", action: ACTIONS.history, content: <HistoryPanel /> },
  { name: "drawer", title: "Agent", action: DRAWER_ACTION, content: <DrawerPanel /> },
];

export function RightSide() {
  const current = useSides((sides) => sides.right);
  const hasDrawer = useProject((project) => project.drawer);
  return (
    <SidePanel
      side="right"
      label="Agents"
      tabs={RIGHT_TABS.filter(({ name }) => hasDrawer || name !== "drawer")}
      current={current}
      onChoose={showRight}
      tools={<IconButton icon={PanelRight} {...buttonFor(ACTIONS.right)} />}
    />
  );
}
