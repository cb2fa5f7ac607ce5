import { Inbox, Info, PanelLeft, PanelRight, Pi, Unplug, X } from "lucide-react";
import { lazy } from "preact/compat";
import { DialogBoundary } from "../connection/DialogBoundary.tsx";
import { onDemand } from "../connection/on-demand.tsx";
import { useProject } from "../connection/project.ts";
import { tell, useConnectionStatus } from "../connection/transport.ts";
import { OutsideFence } from "../history/OutsideFence.tsx";
import { useOverlapQuestion } from "../history/undo.ts";
import { useCornerClaims } from "../layout/corner.ts";
import { closeDialog, showRight, useDialog, useSides } from "../layout/sides.ts";
import { useHostsEnforced } from "../media/hosts.ts";
import { useQueueCommands } from "../pointing/actions.ts";
import { FenceBanner } from "../pointing/FenceBanner.tsx";
import { useRemarkCommands } from "../pointing/remark-commands.ts";
import { usePointing } from "../pointing/store.ts";
import { useReviews } from "../reviews/store.ts";
import { Banner, Code } from "../ui/Banner.tsx";
import { Button, IconButton, Tooltip } from "../ui/Button.tsx";
import { useCommands } from "../ui/commands.ts";
import { Boundary } from "../ui/EmptyState.tsx";
import { Toaster } from "../ui/Toaster.tsx";
import { ACTIONS, buttonFor, DRAWER_ACTION } from "./actions.ts";
import { Panes } from "./Panes.tsx";
import { useSendCommand } from "./SendBar.tsx";
import { LeftSide, QueueCount, RightSide } from "./SidePanel.tsx";
import { useFileCommands } from "./tree/commands.ts";

/** Not `onDemand`, which waits for a connection. */
const SignedOut = lazy(() => import("./SignedOut.tsx"));

function OfflineBanner() {
  if (useConnectionStatus() !== "offline") return null;
  return (
    <Banner label="Connection" icon={Unplug} tone="danger">
      <b className="font-medium">The daemon is not answering. Reconnecting…</b> Your edits wait in this tab. If it has
      stopped, ask your agent to open the board, or run <Code>{`${useProject.getState().command} start`}</Code> in the
      project.
    </Banner>
  );
}

const OverlapDialog = onDemand(() => import("../history/OverlapDialog.tsx"));
const DIALOGS = {
  open: onDemand(async () => ({ default: (await import("./pickers.tsx")).QuickOpen }), { early: true }),
  commands: onDemand(async () => ({ default: (await import("./pickers.tsx")).CommandPalette }), { early: true }),
  settings: onDemand(() => import("../settings/SettingsDialog.tsx")),
  trash: onDemand(() => import("./tree/TrashDialog.tsx")),
};

const COMMANDS = Object.entries(ACTIONS).map(([id, action]) => ({ id: `shell.${id}`, ...action }));

function Shell() {
  const isOpen = useSides((sides) => sides.isOpen);
  const hasDrawer = useProject((project) => project.drawer);
  return (
    <>
      <Commands hasDrawer={hasDrawer} />
      <Notices />
      <FenceBanner />
      <OutsideFence onReview={() => showRight("history")} />
      <Reviews />
      <div className="relative flex min-h-0 flex-1">
        {isOpen.left && <LeftSide />}
        <main className="relative flex min-w-0 flex-1">
          <Panes
            start={!isOpen.left && <IconButton icon={PanelLeft} {...buttonFor(ACTIONS.left)} />}
            end={
              <>
                {hasDrawer && <DockedDrawerButton />}
                {!isOpen.right && <FoldedRightSide />}
              </>
            }
          />
          {hasDrawer && <DrawerButton />}
        </main>
        {isOpen.right && <RightSide />}
      </div>
      <Dialogs />
    </>
  );
}

const showQueue = () => showRight("queue");

/** A component of its own, so that the state which commands depend on does not redraw the shell. */
function Commands({ hasDrawer }: { hasDrawer: boolean }) {
  useCommands(COMMANDS);
  useCommands([{ id: "shell.drawer", ...DRAWER_ACTION }], hasDrawer);
  useFileCommands();
  useQueueCommands();
  useRemarkCommands(showQueue);
  useSendCommand();
  return null;
}

const ReviewBars = onDemand(() => import("../reviews/ReviewBars.tsx"));

function Reviews() {
  const hasReviews = useReviews(({ reviews }) => reviews.length > 0);
  return <Boundary>{hasReviews && <ReviewBars />}</Boundary>;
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
          <span className="max-sm:sr-only">Queue</span> <QueueCount />
        </Button>
      )}
      <IconButton icon={PanelRight} {...buttonFor(ACTIONS.right)} />
    </>
  );
}

function DockedDrawerButton() {
  return useCornerClaims() > 0 && <IconButton icon={Pi} {...buttonFor(DRAWER_ACTION)} />;
}

function DrawerButton() {
  const isShown = useSides(({ isOpen, right }) => isOpen.right && right === "drawer");
  if (useCornerClaims() > 0) return null;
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
    <>
      <DialogBoundary key={name} onClose={closeDialog}>
        {Shown && <Shown onClose={closeDialog} />}
      </DialogBoundary>
      <Boundary>{question && <OverlapDialog {...question} />}</Boundary>
    </>
  );
}

export function App() {
  const isSignedOut = useConnectionStatus() === "signed-out";
  const isKnown = useProject((project) => project.id !== "");
  const areHostsEnforced = useHostsEnforced();
  return (
    <>
      {/* The shell stays mounted while signed out, because it may hold edits that are still to be sent. */}
      <div inert={isSignedOut} className="flex h-full flex-col">
        <OfflineBanner />
        {isKnown && areHostsEnforced && <Shell />}
      </div>
      {isSignedOut && (
        <Boundary>
          <SignedOut />
        </Boundary>
      )}
      <Toaster />
    </>
  );
}
