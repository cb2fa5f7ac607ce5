import { Inbox, Info, PanelLeft, PanelRight, Pi, X } from "lucide-react";
import { lazy } from "react";
import { useConnectionStatus } from "../connection/answer.ts";
import { OfflineBanner, SignedOut } from "../connection/notices.tsx";
import { useProject } from "../connection/project.ts";
import { tell } from "../connection/transport.ts";
import { OutsideFenceBanner } from "../history/OutsideFenceBanner.tsx";
import { useOverlapQuestion } from "../history/undo.ts";
import { closeDialog, showRight, useDialog, useSides } from "../layout/sides.ts";
import { useQueueCommands } from "../pointing/actions.ts";
import { FenceBanner } from "../pointing/FenceBanner.tsx";
import { usePointing } from "../pointing/store.ts";
import { Banner } from "../ui/Banner.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { useCommands } from "../ui/commands.ts";
import { Boundary } from "../ui/EmptyState.tsx";
import { Toaster } from "../ui/Toaster.tsx";
import { Tooltip } from "../ui/Tooltip.tsx";
import { ACTIONS, buttonFor, DRAWER_ACTION } from "./actions.ts";
import { LeftSide } from "./LeftSide.tsx";
import { Panes } from "./Panes.tsx";
import { CommandPalette } from "./palette/CommandPalette.tsx";
import { QuickOpen } from "./palette/QuickOpen.tsx";
import { QueueCount, RightSide } from "./RightSide.tsx";
import { useFileCommands } from "./tree/commands.ts";

const OverlapDialog = lazy(() => import("../history/OverlapDialog.tsx"));
const DIALOGS = {
  open: QuickOpen,
  commands: CommandPalette,
  settings: lazy(() => import("../settings/SettingsDialog.tsx")),
  trash: lazy(() => import("./tree/TrashDialog.tsx")),
};

const COMMANDS = [
  ...Object.entries(ACTIONS).map(([id, action]) => ({ id: `shell.${id}`, ...action })),
  { ...ACTIONS.commands, id: "shell.commands.alias", shortcut: "Mod+Shift+P" },
];

function Shell() {
  const isOpen = useSides((sides) => sides.isOpen);
  const hasDrawer = useProject((project) => project.drawer);
  return (
    <>
      <Commands hasDrawer={hasDrawer} />
      <Notices />
      <FenceBanner />
      <OutsideFenceBanner onReview={() => showRight("history")} />
      <div className="flex min-h-0 flex-1">
        {isOpen.left && <LeftSide />}
        <main className="relative flex min-w-0 flex-1">
          <Panes
            start={!isOpen.left && <IconButton icon={PanelLeft} {...buttonFor(ACTIONS.left)} />}
            end={!isOpen.right && <FoldedRightSide />}
          />
          {hasDrawer && <DrawerButton />}
        </main>
        {isOpen.right && <RightSide />}
      </div>
      <Dialogs />
    </>
  );
}

/** A component of its own, so that the state which commands depend on does not redraw the shell. */
function Commands({ hasDrawer }: { hasDrawer: boolean }) {
  useCommands(COMMANDS);
  useCommands([{ id: "shell.drawer", ...DRAWER_ACTION }], hasDrawer);
  useFileCommands();
  useQueueCommands();
  return null;
}

function Notices() {
  return useProject((project) => project.notices).map(({ id, message }) => {
    const dismiss = () => tell("notice.dismiss", { id });
    return (
      <Banner key={id} label="Notice" icon={Info} actions={<IconButton label="Dismiss" icon={X} onClick={dismiss} />}>
        {message}
      </Banner>
    );
  });
}

function FoldedRightSide() {
  const hasQueue = usePointing(({ queue }) => queue.items.length > 0);
  return (
    <>
      {hasQueue && (
        <Button
          hint={ACTIONS.queue.title}
          shortcut={ACTIONS.queue.shortcut}
          variant="ghost"
          icon={Inbox}
          onClick={ACTIONS.queue.run}
        >
          Queue <QueueCount />
        </Button>
      )}
      <IconButton icon={PanelRight} {...buttonFor(ACTIONS.right)} />
    </>
  );
}

function DrawerButton() {
  const isShown = useSides(({ isOpen, right }) => isOpen.right && right === "drawer");
  return (
    <Tooltip side="left" label={DRAWER_ACTION.title} shortcut={DRAWER_ACTION.shortcut}>
      <button
        type="button"
        aria-label={DRAWER_ACTION.title}
        aria-expanded={isShown}
        onClick={DRAWER_ACTION.run}
        className="floating absolute right-4 bottom-10 z-10 grid size-10 place-items-center rounded-full hover:bg-hover"
      >
        <Pi size={18} />
      </button>
    </Tooltip>
  );
}

function Dialogs() {
  const name = useDialog((dialog) => dialog.name);
  const question = useOverlapQuestion((state) => state.question);
  const Shown = name && DIALOGS[name];
  return (
    <Boundary key={name}>
      {Shown && <Shown onClose={closeDialog} />}
      {question && <OverlapDialog {...question} />}
    </Boundary>
  );
}

export function App() {
  const isSignedOut = useConnectionStatus() === "signed-out";
  const isKnown = useProject((project) => project.id !== "");
  return (
    <>
      {/* The shell stays mounted while signed out, because it may hold edits that are still to be sent. */}
      <div inert={isSignedOut} className="flex h-full flex-col">
        <OfflineBanner />
        {isKnown && <Shell />}
      </div>
      {isSignedOut && <SignedOut />}
      <Toaster />
    </>
  );
}
