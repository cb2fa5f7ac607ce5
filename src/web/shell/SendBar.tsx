import { Send } from "lucide-react";
import { create } from "zustand";
import type { Wake } from "../../model/wire/reviews.ts";
import { useProject } from "../connection/project.ts";
import { onceServed, transport } from "../connection/transport.ts";
import { showRight } from "../layout/sides.ts";
import { usePointing } from "../pointing/store.ts";
import { Button } from "../ui/Button.tsx";
import { runCommand, useCommands } from "../ui/commands.ts";

interface Sending {
  /** What was queued at the last Send, and since when. Whether it has been delivered is read from the queue itself (R1). */
  sent: Map<number, number>;
  /** The drawer has a chat open that could have had it. */
  offersDrawer: boolean;
  /** Absent until a wake has been tried. */
  wake?: Wake;
}

const useSending = create<Sending>(() => ({ sent: new Map(), offersDrawer: false }));

const drawer = onceServed(() => import("../drawer/send-queue.ts"));

async function sendToDrawer(): Promise<void> {
  showRight("drawer");
  await (await drawer()).sendQueue();
}

async function wakeClient(): Promise<void> {
  useSending.setState({ wake: await transport.request("queue.wake", {}) });
}

async function send(): Promise<void> {
  const { items, conversations, recipient } = usePointing.getState().queue;
  const { isAwaited } = await transport.request("queue.send", {});
  const mayGo = !isAwaited && recipient === null && useProject.getState().drawer;
  const hasChat = mayGo && (await (await drawer()).hasOpenChat());
  const sent = new Map(items.map(({ id, addedAt }) => [id, addedAt]));
  useSending.setState({ sent, offersDrawer: hasChat, wake: undefined });
  // With a client connected too, it is not ours to guess which of the two is meant.
  if (hasChat && conversations.length === 0) await sendToDrawer();
  else showRight("queue");
  if (!isAwaited && !hasChat) await wakeClient();
}

const HINTS = {
  recipient: "To wake an agent, choose it below and send again.",
  setting: "Say “pull the queue”, or let Send wake Codex, in Settings.",
};

function waitingWords(isRest: boolean, { woken, lacks }: Wake = {}): string {
  if (woken && !isRest) return `Not delivered yet: waking ${woken}. If it stays so, it waits for your next message.`;
  const hint = lacks ? HINTS[lacks] : "Say “pull the queue”.";
  return `${isRest ? "The rest waits" : "Not delivered: it waits"} for your next message. ${hint}`;
}

const SEND = { id: "queue.send", title: "Send the queue now", shortcut: "Mod+Alt+S", run: send };

export function useSendCommand(): void {
  useCommands(
    [SEND],
    usePointing(({ queue }) => queue.items.length > 0),
  );
}

/** The Send button, and what became of the last press. */
export function SendBar() {
  const { items, pulled } = usePointing((pointing) => pointing.queue);
  const { sent, offersDrawer, wake } = useSending();
  const left = items.filter(({ id, addedAt }) => sent.get(id) === addedAt).length;
  const takers = new Set(
    pulled.flatMap(({ id, handedTo, pulledAt = 0 }) => (pulledAt >= (sent.get(id) ?? Infinity) && handedTo) || []),
  );
  const delivered = takers.size > 0 && left === items.length ? `Delivered to ${[...takers].join(" and ")}. ` : "";
  if (items.length === 0 && !delivered) return null;
  return (
    <div className="flex shrink-0 items-start gap-2 border-t py-2 pr-2 pl-3.5">
      <div className="min-w-0 flex-1 self-center text-muted text-xs">
        <p role="status" aria-label="Delivery">
          {delivered}
          {left > 0 && waitingWords(delivered !== "", wake)}
        </p>
        {left > 0 && offersDrawer && (
          <Button size="sm" className="mt-1.5" onClick={() => runCommand({ ...SEND, run: sendToDrawer })}>
            Send to the drawer's chat
          </Button>
        )}
        {left > 0 && offersDrawer && !wake && (
          <Button size="sm" className="mt-1.5" onClick={() => runCommand({ ...SEND, run: wakeClient })}>
            Wake the client
          </Button>
        )}
      </div>
      {items.length > 0 && (
        <Button
          variant="accent"
          icon={Send}
          hint="Hand the queue to an agent that waits for a review or to the drawer's open chat, or wake an idle one"
          shortcut={SEND.shortcut}
          onClick={() => runCommand(SEND)}
        >
          Send
        </Button>
      )}
    </div>
  );
}
