import { clsx } from "clsx";
import { Ellipsis, FoldVertical, Pencil, SquarePen, Trash2 } from "lucide-react";
import { useState } from "preact/compat";
import { tell } from "../connection/transport.ts";
import { IconButton } from "../ui/Button.tsx";
import { useCommands } from "../ui/commands.ts";
import { ConfirmDialog } from "../ui/Dialog.tsx";
import { QuietSelect } from "../ui/form.tsx";
import { Menu } from "../ui/Menu.tsx";
import { modelOf, pickAgent, sendMessage, stop } from "./actions.ts";
import { ChatList, RenameDialog, STATUS } from "./ChatList.tsx";
import { openChat, openChatOf, useDrawer } from "./store.ts";

export function TopBar() {
  const open = useDrawer(openChatOf);
  const model = useDrawer(modelOf);
  const isStarting = useDrawer((state) => state.models === undefined);
  const [isDeleting, setDeleting] = useState(false);
  const [isRenaming, setRenaming] = useState(false);
  const status = open?.status ?? "idle";
  const compact = () => void sendMessage("/compact");

  useCommands([
    { id: "drawer.new", title: "New chat", run: () => openChat() },
    { id: "drawer.models", title: "Connect a model", run: () => useDrawer.setState({ section: "Settings" }) },
  ]);
  useCommands([{ id: "drawer.stop", title: "Stop the agent", run: stop }], status !== "idle");
  useCommands(
    [
      { id: "drawer.compact", title: "Compact this chat", run: compact },
      { id: "drawer.rename", title: "Rename this chat", run: () => setRenaming(true) },
      { id: "drawer.delete", title: "Delete this chat", run: () => setDeleting(true) },
    ],
    open !== undefined,
  );

  return (
    <header className="flex flex-wrap gap-x-0.5 px-1.5 pt-1.5">
      <div className="min-w-0 flex-1">
        <ChatList />
      </div>
      <IconButton label="New chat" icon={SquarePen} onClick={() => openChat()} />
      <Menu
        align="end"
        items={[
          { label: "Rename", icon: Pencil, run: () => setRenaming(true) },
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
      {isRenaming && open && <RenameDialog chat={open} onClose={() => setRenaming(false)} />}
      {isDeleting && (
        <ConfirmDialog
          label="Delete"
          question="Delete this chat?"
          consequence="Its messages are gone for good. Its changes and their receipts stay in the history."
          onConfirm={() => open && tell("drawer.delete", { chat: open.id })}
          onClose={() => setDeleting(false)}
        />
      )}
    </header>
  );
}

/** Shown only in a project that has agents. */
function AgentPicker() {
  const agents = useDrawer((state) => state.extensions?.agents) ?? [];
  const agent = useDrawer((state) => state.settings.agent);
  if (agents.length === 0 && agent === null) return null;
  return (
    <QuietSelect
      aria-label="Agent"
      className="ml-auto max-w-32 shrink-0"
      value={agent ?? ""}
      onChange={({ currentTarget }) => pickAgent(currentTarget.value || null)}
    >
      <option value="">Default agent</option>
      {agent !== null && !agents.some(({ id }) => id === agent) && <option value={agent}>Missing: {agent}</option>}
      {agents.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </QuietSelect>
  );
}

const dollars = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
