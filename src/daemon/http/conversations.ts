import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Conversation } from "../../model/receipt.ts";
import { conversationCall, hookCall, type McpConversation, mcpConversation } from "../../model/wire/conversation.ts";
import { dispatch, type Host } from "../../tools/dispatch.ts";
import { answerHook, needsNoAnswer } from "../../tools/own/hooks.ts";
import { readBody } from "../body.ts";
import { describeFault } from "../lifecycle/log.ts";
import type { Uses } from "../services.ts";
import type { ViewServices } from "../tabs/embedded.ts";
import { type App, bodyOf, cancellationOf } from "./context.ts";

/**
 * The routes of `onlythis mcp`. They take the person's token, which that process reads and its model never sees:
 * with the agents' token, a script could pose as any conversation and be handed a ticket.
 */
export function addConversationRoutes(app: App, daemon: ViewServices & Uses<"admitCheckout" | "log">): void {
  const { workspace } = daemon;

  function admit(conversation: McpConversation): Conversation {
    const { log, secrets } = workspace;
    const { firstPrompt, turn } = conversation;
    const folder = daemon.admitCheckout(conversation.folder);
    return log.conversations.admit({
      ...conversation,
      folder,
      firstPrompt: firstPrompt && secrets.scrubTyped(firstPrompt),
      turn: turn && { ...turn, prompt: secrets.scrubTyped(turn.prompt) },
    });
  }

  app.post("/api/conversation/call", async (c) => {
    const { conversation, id, tool, args, embeds } = await bodyOf(c, conversationCall);
    let shown: { path: string | undefined; url: string } | undefined;
    const inChat: Host = {
      async showInBrowser(path) {
        shown = { path, url: daemon.host.plainUrl(path) };
        return { opened: true, url: shown.url };
      },
    };
    const caller = { conversation: admit(conversation), signal: await cancellationOf(c.env) };
    const { content, isError } = await dispatch(workspace, {
      id,
      tool,
      args,
      caller,
      host: embeds ? inChat : daemon.host,
    });
    return c.json({ content, isError, details: { shown } });
  });

  // The answer never ends: the conversation is connected for as long as its process keeps this open.
  app.post("/api/conversation/presence", async (c) => {
    const said = await bodyOf(c, mcpConversation);
    const conversation = admit(said);
    const { outgoing } = c.env;
    if (outgoing.closed) return RESPONSE_ALREADY_SENT;
    outgoing.once("close", workspace.queue.connect(conversation)).flushHeaders();
    if (!said.isSubagent) outgoing.once("close", () => workspace.credit.abandon(conversation));
    return RESPONSE_ALREADY_SENT;
  });

  app.post("/api/conversation/view", async (c) => {
    const body = await readBody(c.env.incoming);
    const { serveView } = await import("../tabs/embedded.ts");
    return c.json(await serveView(daemon, body));
  });

  app.post("/api/conversation/hook", async (c) => {
    const { conversation: said, event } = await bodyOf(c, hookCall);
    const conversation = admit(said);
    const answer = () => answerHook(workspace, conversation, event);
    if (!needsNoAnswer(conversation, event)) return c.json(await answer());
    // This runs before the next request is read, so whoever asks next finds the receipt.
    c.env.outgoing.once("close", () => answer().catch((error) => daemon.log(describeFault(error))));
    return c.json({});
  });
}
