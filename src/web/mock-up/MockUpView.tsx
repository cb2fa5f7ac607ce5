import { CircleAlert, Code, Hand, Monitor, MoveHorizontal, Play, RotateCw, Smartphone } from "lucide-react";
import { type ReactNode, useEffect, useState } from "preact/compat";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { DocumentPath } from "../../model/document.ts";
import { onDemand, Waiting } from "../connection/on-demand.tsx";
import { tell } from "../connection/transport.ts";
import type { Reveal, ViewProps } from "../navigation.ts";
import { WholeActions } from "../pointing/WholeActions.tsx";
import Backlinks from "../search/Backlinks.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { useCommands } from "../ui/commands.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { BlockedList } from "./BlockedList.tsx";
import { Preview } from "./Preview.tsx";
import { useSandbox } from "./use-sandbox.ts";

const SourceView = onDemand(() => import("../page/PageView.tsx"));

const WIDTHS = {
  pane: { label: "The pane's width", icon: MoveHorizontal, width: undefined },
  phone: { label: "Phone width", icon: Smartphone, width: 390 },
  desktop: { label: "Desktop width", icon: Monitor, width: 1280 },
};

const SOURCE_SHORTCUT = "Mod+E";

/** The width holds for every mock-up. `sources` are the files that the person last saw as source. */
const useLook = create(
  persist(() => ({ width: "pane" as keyof typeof WIDTHS, sources: [] as DocumentPath[] }), {
    name: "onlythis.mock-up",
  }),
);

const MOST_REMEMBERED = 200;

function showSource(path: DocumentPath, isSource: boolean): void {
  const others = useLook.getState().sources.filter((each) => each !== path);
  useLook.setState({ sources: isSource ? [path, ...others].slice(0, MOST_REMEMBERED) : others });
}

/** A tab that is shown again comes with its last request, which must not move it a second time. */
const revealed = new WeakSet<Reveal>();

/** An HTML file, rendered or as source. */
export default function MockUpView(props: ViewProps) {
  const { path, active, reveal } = props;
  const look = useLook();
  // Its own, so that one pane can show the source while the other shows what it gives.
  const [isSource, setSource] = useState(() => look.sources.includes(path));
  useEffect(() => showSource(path, isSource), [path, isSource]);

  useEffect(() => void (isSource && reveal && revealed.add(reveal)), [isSource, reveal]);

  const actions = [
    ...Object.entries(WIDTHS).map(([name, { label, icon }]) => ({
      label,
      icon,
      shortcut: undefined,
      pressed: !isSource && look.width === name,
      run() {
        useLook.setState({ width: name as keyof typeof WIDTHS });
        setSource(false);
      },
    })),
    { label: "HTML source", icon: Code, shortcut: SOURCE_SHORTCUT, pressed: isSource, run: () => setSource(!isSource) },
  ];
  const tools = <Actions actions={actions} active={active} />;
  if (isSource) return <SourceView {...props} tools={tools} />;
  return (
    <Rendered
      {...props}
      reveal={reveal && !revealed.has(reveal) ? reveal : undefined}
      tools={tools}
      width={WIDTHS[look.width]?.width}
      showSource={() => setSource(true)}
    />
  );
}

type Action = Pick<Parameters<typeof IconButton>[0], "label" | "icon" | "shortcut" | "pressed"> & { run(): unknown };

/** As buttons and in the palette. */
function Actions({ actions, active }: { actions: Action[]; active: boolean }) {
  useCommands(
    actions.map(({ label, shortcut, run }) => ({
      id: `mock-up.${label}`,
      title: label,
      badge: "Mock-up",
      shortcut,
      run,
    })),
    active,
  );
  return (
    <>
      {actions.map(({ run, ...look }) => (
        <IconButton key={look.label} size="sm" {...look} onClick={run} />
      ))}
      <span className="mx-1 h-3.5 border-l" />
    </>
  );
}

function Rendered({
  tools,
  width,
  showSource,
  ...props
}: ViewProps & { tools: ReactNode; width?: number; showSource(): void }) {
  const { path, active, reveal } = props;
  const { sandbox, failure, isUnreadable, reload } = useSandbox(path);
  const [isPicking, setPicking] = useState(true);
  if (isUnreadable) return <SourceView {...props} />;

  const { allowed } = sandbox?.rendering ?? {};
  const stopScripts = () => tell("scripts.set", { path, files: null });
  const actions: Action[] = [
    {
      label: "Use it, and pick nothing",
      icon: Hand,
      shortcut: "Mod+Alt+U",
      pressed: !isPicking,
      run: () => setPicking(!isPicking),
    },
    ...(allowed ? [{ label: "Turn its scripts off", icon: Play, pressed: true, run: stopScripts }] : []),
    { label: "Reload the mock-up", icon: RotateCw, run: reload },
  ];
  function onReveal(isShown: boolean): void {
    if (reveal) revealed.add(reveal);
    if (!isShown) showSource();
  }
  return (
    <div className="flex h-full flex-col">
      <div className="flex h-8 shrink-0 items-center gap-0.5 border-b pr-2 pl-3 text-faint text-xs">
        <span className="min-w-0 flex-1 truncate">{path.split("/").join(" / ")}</span>
        <Actions actions={actions} active={active} />
        {tools}
        <WholeActions noun="file" pointers={() => [{ kind: "whole", path }]} />
      </div>
      {failure ? (
        <EmptyState
          icon={CircleAlert}
          title={`${path} cannot be rendered`}
          actions={<Button onClick={showSource}>Show its source</Button>}
        >
          {failure.message}
        </EmptyState>
      ) : sandbox?.rendering.base.plain.trim() === "" ? (
        <EmptyState
          icon={Code}
          title={`${path} is empty`}
          actions={<Button onClick={showSource}>Write its source</Button>}
        />
      ) : sandbox ? (
        <>
          <Preview {...props} {...{ sandbox, width, isPicking, reload, onReveal }} />
          <BlockedList sandbox={sandbox} />
        </>
      ) : (
        <Waiting />
      )}
      <Backlinks path={path} />
    </div>
  );
}
