import type { DocumentPath } from "../../model/document.ts";
import type { Conversation } from "../../model/receipt.ts";
import {
  type ConversationCall,
  type HookAnswer,
  type McpConversation,
  mcpConversation,
  planCall,
} from "../../model/wire/conversation.ts";
import { dispatch, type Host } from "../../tools/dispatch.ts";
import { answerHook } from "../../tools/own/hooks.ts";
import { readBody } from "../body.ts";
import type { Uses } from "../services.ts";
import type { ViewServices } from "../tabs/embedded.ts";
import { bodyOf, cancellationOf, type Routes, readWhatFollows } from "./exchange.ts";
import { answerLines } from "./line.ts";

/**
 * The routes of `onlythis mcp`. They take the person's token, which that process reads and its model never sees:
 * with the agents' token, a script could pose as any conversation and be handed a ticket.
 */
export function conversationRoutes(daemon: ViewServices & Uses<"admitCheckout" | "isServing" | "log">): Routes {
  const { workspace } = daemon;

  function admit(conversation: McpConversation): Conversation {
    const { log, secrets } = workspace;
    const folder = daemon.admitCheckout(conversation.folder);
    const admitted = log.conversations.admit({ ...conversation, folder }, (prompt) => secrets.scrubTyped(prompt));
    workspace.waking.hear(admitted.id, conversation);
    return admitted;
  }

  async function callTool({ conversation, id, tool, args, embeds }: ConversationCall, signal: AbortSignal) {
    let shown: { path: string | undefined; url: string } | undefined;
    const inChat: Host = {
      async showInBrowser(path) {
        shown = { path, url: daemon.host.plainUrl(path) };
        return { opened: true, url: shown.url };
      },
    };
    const caller = { conversation: admit(conversation), signal };
    await readWhatFollows();
    const host = embeds ? inChat : daemon.host;
    const { content, isError } = await dispatch(workspace, { id, tool, args, caller, host });
    return { content, isError, details: { shown } };
  }

  return {
    "POST /api/conversation/line": (exchange) =>
      answerLines(daemon, exchange, (asked, signal, answerEarly) =>
        asked.asks === "tool"
          ? callTool(asked, signal)
          : answerHook(workspace, admit(asked.conversation), asked.event, () => answerEarly({} satisfies HookAnswer)),
      ),

    // The answer never ends: the conversation is connected for as long as its process keeps this open.
    "POST /api/conversation/presence": async (exchange) => {
      const said = await bodyOf(exchange, mcpConversation);
      const conversation = admit(said);
      const { outgoing } = exchange;
      if (outgoing.closed) return;
      outgoing.once("close", workspace.queue.connect(conversation)).flushHeaders();
      if (said.isSubagent) return;
      outgoing.once("close", () => {
        workspace.credit.abandon(conversation);
        workspace.background.run(() => workspace.reviews.dismissPlans(conversation.id));
      });
    },

    "POST /api/conversation/update": async (exchange) => admit(await bodyOf(exchange, mcpConversation)),

    "POST /api/conversation/plan": async (exchange) => {
      const { conversation, ...plan } = await bodyOf(exchange, planCall);
      const show = (path: DocumentPath) => void daemon.host.showInBrowser(path, { mayCarryTicket: false });
      const signal = await cancellationOf(exchange);
      return workspace.plans.review(admit(conversation), plan, { show, signal });
    },

    "POST /api/conversation/view": async (exchange) => {
      const body = await readBody(exchange.incoming);
      const { serveView } = await import("../tabs/embedded.ts");
      return serveView(daemon, body);
    },
  };
}
