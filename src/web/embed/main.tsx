import { textOf } from "../../model/tool.ts";
import { VIEW_GRANT, type ViewGrant } from "../../model/wire/view.ts";
import { followProject } from "../connection/project.ts";
import { setTransport, useConnectionStatus, whenOnline } from "../connection/transport.ts";
import { followPointing, usePointing } from "../pointing/store.ts";
import { draw } from "../ui/draw.ts";
import { Toaster } from "../ui/Toaster.tsx";
import { app, connectToHost, toggleFullscreen, useHost } from "./host.ts";
import { connectThroughHost, type HostTransport } from "./host-transport.ts";
import "../theme.css";
import { ExternalLink, Maximize2, Minimize2 } from "lucide-react";
import { useEffect, useState } from "preact/compat";
import type { DocumentPath } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import BoardView from "../board/BoardView.tsx";
import { type Destination, onNavigate, type Reveal } from "../navigation.ts";
import { activatePane, reportAllPanes, reportPane } from "../pointing/panes.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { leaveKeysToInputMethod } from "../ui/input-method.ts";
import { showFailure } from "../ui/toast.ts";

const PANE = "chat";

const TROUBLES = {
  offline: "Reconnecting. Your edits are kept.",
  "signed-out": "This view has expired. Ask for the board to be shown again.",
};

function Status() {
  const status = useConnectionStatus();
  const queued = usePointing(({ queue }) => queue.items.length);
  if (status === "offline" || status === "signed-out") return <span className="text-danger">{TROUBLES[status]}</span>;
  return queued > 0 && <span className="text-accent">{queued} queued for the agent</span>;
}

/** One board and a bar, in place of the whole shell. Whatever leads beyond the board opens the browser. */
function EmbeddedBoard({ board, transport }: { board: DocumentPath; transport: HostTransport }) {
  const [reveal, setReveal] = useState<Reveal>();
  const { displayMode, availableDisplayModes } = useHost();
  const isFullscreen = displayMode === "fullscreen";

  useEffect(() => {
    const go = ({ path, reveal }: Destination) => {
      if (path === board && reveal) setReveal(reveal);
      else transport.browse(path).catch(showFailure);
    };
    onNavigate(go);
    return transport.on("reference.open", ({ pointer }) =>
      go({ path: pointer.path, reveal: { pointer, focus: false } }),
    );
  }, [board, transport]);

  useEffect(() => {
    reportPane(PANE, board);
    activatePane(PANE, false);
    return whenOnline(() => reportAllPanes(document.hasFocus()));
  }, [board]);

  return (
    <div className="flex h-dvh flex-col bg-surface">
      <header className="flex h-9 shrink-0 items-center gap-3 border-b bg-panel pr-1 pl-3">
        <h1 className="truncate font-medium">{documentName(board)}</h1>
        <p role="status" className="flex-1 truncate text-xs">
          <Status />
        </p>
        <div className="flex items-center">
          <Button
            variant="ghost"
            size="sm"
            icon={ExternalLink}
            onClick={() => transport.browse(board).catch(showFailure)}
          >
            Open in browser
          </Button>
          {availableDisplayModes?.includes("fullscreen") && (
            <IconButton
              label={isFullscreen ? "Leave fullscreen" : "Fullscreen"}
              icon={isFullscreen ? Minimize2 : Maximize2}
              onClick={() => toggleFullscreen().catch(showFailure)}
            />
          )}
        </div>
      </header>
      <main className="relative min-h-0 flex-1" onPointerDownCapture={() => activatePane(PANE, true)}>
        <BoardView pane={PANE} path={board} active reveal={reveal} />
      </main>
    </div>
  );
}

let transport: HostTransport | undefined;

const say = (text: string) => draw(<p className="whitespace-pre-wrap p-4 text-muted">{text}</p>);

// The key comes with the result of the `canvas_show` call that made the host load this page.
app.addEventListener("toolresult", (result) => {
  if (transport) return;
  const grant = result._meta?.[VIEW_GRANT] as ViewGrant | undefined;
  if (!grant) return say(textOf({ content: result.content ?? [] }));

  transport = connectThroughHost(app, grant.key);
  setTransport(transport);
  followProject();
  followPointing();
  draw(
    <>
      <EmbeddedBoard board={grant.board} transport={transport} />
      <Toaster />
    </>,
  );
});
app.addEventListener("toolcancelled", () => transport || say("The board was not shown."));
app.onteardown = () => {
  transport?.close();
  return {};
};

// The host's sandbox lets a page open no window, but the host may do it for us.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (event.defaultPrevented || !link || !/^https?:/.test(link.getAttribute("href") ?? "")) return;
  event.preventDefault();
  void app.openLink({ url: link.href });
});

leaveKeysToInputMethod();
if (!CSS.supports("field-sizing", "content"))
  void import("../ui/field-sizing.ts").then(({ growFields }) => growFields());
say("Opening the board…");
void connectToHost();
