import { PanelRight } from "lucide-react";
import { lazy } from "react";
import { useProject } from "../connection/project.ts";
import { type RightPanel, showRight, useSides } from "../layout/sides.ts";
import { QueuePanel } from "../pointing/QueuePanel.tsx";
import { usePointing } from "../pointing/store.ts";
import { IconButton } from "../ui/Button.tsx";
import { ACTIONS, buttonFor, DRAWER_ACTION } from "./actions.ts";
import { type PanelTab, SidePanel } from "./SidePanel.tsx";

const HistoryPanel = lazy(() => import("../history/HistoryPanel.tsx"));
const DrawerPanel = lazy(() => import("../drawer/DrawerPanel.tsx"));

export function QueueCount() {
  const queued = usePointing(({ queue }) => queue.items.length);
  if (queued === 0) return null;
  return <span className="min-w-4 rounded-full bg-accent px-1 text-center text-[11px]/4 text-on-accent">{queued}</span>;
}

const TABS: PanelTab<RightPanel>[] = [
  {
    name: "queue",
    title: (
      <>
        Queue <QueueCount />
      </>
    ),
    action: ACTIONS.queue,
    content: <QueuePanel />,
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
      tabs={TABS.filter(({ name }) => hasDrawer || name !== "drawer")}
      current={current}
      onChoose={showRight}
      tools={<IconButton icon={PanelRight} {...buttonFor(ACTIONS.right)} />}
    />
  );
}
