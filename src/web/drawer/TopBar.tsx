import { clsx } from "clsx";
import { Check, ChevronDown, Ellipsis, FoldVertical, MessageSquare, SquarePen, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ChatStatus } from "../../model/wire/drawer.ts";
import { useCommands } from "../shell/commands.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Menu } from "../ui/Menu.tsx";
import { AgentPicker } from "./AgentPicker.tsx";
import { deleteOpenChat, modelOf, sendMessage, stop } from "./actions.ts";
import { dollars } from "./format.ts";
import { openChat, openChatOf, useDrawer } from "./store.ts";

const STATUS: Record<ChatStatus, string> = {
  idle: "Ready",
  working: "Working",
  asking: "Waiting for you",
  retrying: "Retrying",
  compacting: "Compacting",
};

export function TopBar() {
  const chats = useDrawer((state) => state.chats);
  const open = useDrawer(openChatOf);
  const model = useDrawer(modelOf);
  const isStarting = useDrawer((state) => state.models === undefined);
  const [isDeleting, setDeleting] = useState(false);
  const status = open?.status ?? "idle";
  const compact = () => void sendMessage("/compact");

  useCommands([
    { id: "drawer.new", title: "New chat", run: () => openChat() },
    { id: "drawer.models", title: "Connect a model", run: () => useDrawer.setState({ fold: "Settings" }) },
  ]);
  useCommands([{ id: "drawer.stop", title: "Stop the agent", run: stop }], status !== "idle");
  useCommands(
    [
      { id: "drawer.compact", title: "Compact this chat", run: compact },
      { id: "drawer.delete", title: "Delete this chat", run: () => setDeleting(true) },
    ],
    open !== undefined,
  );

  return (
    <header className="flex flex-wrap gap-x-0.5 px-1.5 pt-1.5">
      <div className="min-w-0 flex-1">
        <Menu
          items={() => [
            { label: "New chat", icon: SquarePen, run: () => openChat() },
            "separator",
            ...chats.map(({ id, title, status }) => ({
              label: status === "idle" ? title : `${STATUS[status]}: ${title}`,
              icon: id === open?.id ? Check : MessageSquare,
              run: () => openChat(id),
            })),
          ]}
        >
          <button type="button" className="flex h-7 max-w-full items-center gap-1 rounded-md px-1.5 hover:bg-hover">
            <span className="sr-only">Chats: </span>
            <span className="truncate font-medium">{open?.title ?? "New chat"}</span>
            <ChevronDown size={13} className="text-faint" />
          </button>
        </Menu>
      </div>
      <IconButton label="New chat" icon={SquarePen} onClick={() => openChat()} />
      <Menu
        align="end"
        items={[
          { label: "Compact", icon: FoldVertical, disabled: status !== "idle", run: compact },
          { label: "Delete", icon: Trash2, danger: true, run: () => setDeleting(true) },
        ]}
      >
        <IconButton label="Chat actions" icon={Ellipsis} disabled={!open} />
      </Menu>
      <div className="flex h-6 w-full items-center">
        <p className="flex min-w-0 items-center gap-1 px-1.5 text-faint text-xs">
          <span
            className={clsx(
              "mr-0.5 size-1.5 shrink-0 rounded-full",
              status === "idle" ? (model ? "bg-added" : "bg-faint") : "bg-selected motion-safe:animate-pulse",
            )}
          />
          <span role="status" className="shrink-0">
            {status !== "idle" || model ? STATUS[status] : isStarting ? "Starting" : "No model"}
          </span>
          {model && <span className="truncate">· {model.name}</span>}
          {open && open.dollars > 0 && <span className="shrink-0">· {dollars(open.dollars)}</span>}
        </p>
        <AgentPicker />
      </div>
      <Dialog
        open={isDeleting}
        title="Delete this chat?"
        description="Its messages are gone for good. Its changes and their receipts stay in the history."
        onClose={() => setDeleting(false)}
        actions={
          <>
            <Button onClick={() => setDeleting(false)}>Cancel</Button>
            <Button
              variant="danger"
              onClick={() => {
                setDeleting(false);
                deleteOpenChat();
              }}
            >
              Delete
            </Button>
          </>
        }
      />
    </header>
  );
}
