import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { type Side, useSides } from "../layout/sides.ts";
import type { Command } from "../ui/commands.ts";
import { Boundary } from "../ui/EmptyState.tsx";
import { Resizer } from "../ui/Resizer.tsx";
import { Tooltip } from "../ui/Tooltip.tsx";

export interface PanelTab<Name extends string> {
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

/** One side of the shell: a row of tabs over the chosen panel, with a line to drag for its width. */
export function SidePanel<Name extends string>(props: SidePanelProps<Name>) {
  const { side, label, tabs, current, onChoose, tools, foot } = props;
  const width = useSides((sides) => sides.width[side]);
  const shown = tabs.find(({ name }) => name === current) ?? tabs[0];
  return (
    <aside aria-label={label} data-side-panel={side} className={side === "left" ? "flex" : "flex flex-row-reverse"}>
      <Tabs.Root
        value={shown?.name}
        onValueChange={(name) => onChoose(name as Name)}
        activationMode="manual"
        className="flex max-w-[48vw] flex-col bg-panel"
        style={{ width }}
      >
        <div className="flex h-10 shrink-0 items-center border-b px-1.5">
          <Tabs.List aria-label={label} className="mr-auto flex gap-0.5">
            {tabs.map(({ name, title, action }) => (
              <Tooltip key={name} label={action.title} shortcut={action.shortcut}>
                <Tabs.Trigger
                  value={name}
                  className="flex h-7 items-center gap-1.5 rounded-md px-2 font-medium text-faint hover:text-ink aria-selected:bg-hover aria-selected:text-ink"
                >
                  {title}
                </Tabs.Trigger>
              </Tooltip>
            ))}
          </Tabs.List>
          {tools}
        </div>
        {tabs.map(({ name, content }) => (
          <Tabs.Content key={name} value={name} data-panel={name} tabIndex={-1} className="min-h-0 flex-1 outline-none">
            <Boundary>{content}</Boundary>
          </Tabs.Content>
        ))}
        {foot}
      </Tabs.Root>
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
