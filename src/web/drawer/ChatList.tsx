import { Command } from "cmdk";
import { Check, ChevronDown } from "lucide-react";
import { useState } from "preact/compat";
import { Popover } from "radix-ui";
import type { ChatStatus, ChatSummary } from "../../model/wire/drawer.ts";
import { transport } from "../connection/transport.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { FailureText, Field, Input, useSubmit } from "../ui/form.tsx";
import { printTime } from "../ui/wording.ts";
import { openChat, openChatOf, useDrawer } from "./store.ts";

export const STATUS: Record<ChatStatus, string> = {
  idle: "Ready",
  working: "Working",
  silent: "No answer from the model yet",
  asking: "Waiting for you",
  retrying: "Retrying",
  compacting: "Compacting",
};

function Choices({ onPick }: { onPick(chat: string): void }) {
  const chats = useDrawer((state) => state.chats);
  const open = useDrawer((state) => state.chat);
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const found = chats.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)));
  return (
    <Command label="Find a chat" loop shouldFilter={false} vimBindings={false}>
      <Command.Input
        value={query}
        onValueChange={setQuery}
        placeholder="Find a chat by its name"
        className="h-9 w-full border-b px-3 outline-none! placeholder:text-faint"
      />
      <Command.Empty className="px-3 pt-3 pb-1 text-faint">
        {chats.length === 0 ? "A chat appears here with its first message." : "No chat has that name."}
      </Command.Empty>
      <Command.List className="max-h-80 scroll-py-1 overflow-y-auto p-1">
        {found.map(({ id, title, status, updatedAt }) => (
          <Command.Item
            key={id}
            value={id}
            onSelect={() => onPick(id)}
            className="flex h-7 select-none items-center gap-2 rounded-md px-2 aria-selected:bg-hover"
          >
            <Check size={13} className={id === open ? "shrink-0 text-muted" : "invisible shrink-0"} />
            <span className="flex-1 truncate">{title}</span>
            <span className="shrink-0 text-faint text-xs">
              {status === "idle" ? printTime(updatedAt) : STATUS[status]}
            </span>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}

/** The open chat's name, which unfolds into all the others. */
export function ChatList() {
  const title = useDrawer((state) => openChatOf(state)?.title);
  const [isOpen, setOpen] = useState(false);
  function pick(chat: string) {
    setOpen(false);
    openChat(chat);
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className="flex h-7 max-w-full items-center gap-1 rounded-md px-1.5 hover:bg-hover">
        <span className="sr-only">Chats: </span>
        <span className="truncate font-medium">{title ?? "New chat"}</span>
        <ChevronDown size={13} className="text-faint" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Chats"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="floating z-60 w-88 max-w-[90vw]"
        >
          <Choices onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

export function RenameDialog({ chat, onClose }: { chat: ChatSummary; onClose(): void }) {
  const [title, setTitle] = useState(chat.title);
  const { onSubmit, failure } = useSubmit(() =>
    transport.request("drawer.rename", { chat: chat.id, title }).then(onClose),
  );
  return (
    <Dialog title="Rename this chat" onClose={onClose}>
      <form onSubmit={onSubmit} className="grid grid-cols-[1fr_auto] items-end gap-2">
        <Field label="Name">
          <Input value={title} maxLength={60} onChange={({ currentTarget }) => setTitle(currentTarget.value)} />
        </Field>
        <Button type="submit" variant="primary">
          Rename
        </Button>
      </form>
      <FailureText failure={failure} />
    </Dialog>
  );
}
