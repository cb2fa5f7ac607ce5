import { ExternalLink, Maximize2, Minimize2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { DocumentPath } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import BoardView from "../board/BoardView.tsx";
import { useConnectionStatus } from "../connection/answer.ts";
import { whenOnline } from "../connection/transport.ts";
import { type Destination, onNavigate, type Reveal } from "../navigation.ts";
import { activatePane, reportAllPanes, reportPane } from "../pointing/panes.ts";
import { usePointing } from "../pointing/store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { showFailure } from "../ui/toast.ts";
import { toggleFullscreen, useHost } from "./host.ts";
import type { HostTransport } from "./host-transport.ts";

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
export function EmbeddedBoard({ board, transport }: { board: DocumentPath; transport: HostTransport }) {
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
