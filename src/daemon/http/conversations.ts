import type { DocumentPath } from "../../model/document.ts";
import { checked, type Failure, Refusal, toFailure } from "../../model/errors.ts";
import type { Conversation } from "../../model/receipt.ts";
import {
  conversationCall,
  type HookAnswer,
  hookCall,
  type McpConversation,
  mcpConversation,
  planCall,
} from "../../model/wire/conversation.ts";
import { dispatch, type Host } from "../../tools/dispatch.ts";
import { answerHook } from "../../tools/own/hooks.ts";
import { onLines, parseObject, readBody } from "../body.ts";
import { describeFault } from "../lifecycle/log.ts";
import type { Uses } from "../services.ts";
import type { ViewServices } from "../tabs/embedded.ts";
import { bodyOf, cancellationOf, type Routes } from "./exchange.ts";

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

  return {
    "POST /api/conversation/call": async (exchange) => {
      const { conversation, id, tool, args, embeds } = await bodyOf(exchange, conversationCall);
      let shown: { path: string | undefined; url: string } | undefined;
      const inChat: Host = {
        async showInBrowser(path) {
          shown = { path, url: daemon.host.plainUrl(path) };
          return { opened: true, url: shown.url };
        },
      };
      const caller = { conversation: admit(conversation), signal: await cancellationOf(exchange) };
      const { content, isError } = await dispatch(workspace, {
        id,
        tool,
        args,
        caller,
        host: embeds ? inChat : daemon.host,
      });
      return { content, isError, details: { shown } };
    },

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

    // A line of JSON for each hook, and one for each answer, which gives the number of the line that it is `to`.
    "POST /api/conversation/hooks": ({ incoming, outgoing, url }) => {
      let asked = 0;
      onLines(incoming, async (line) => {
        if (!daemon.isServing()) return void outgoing.destroy();
        const to = ++asked;
        let isAnswered = false;
        const reply = (said: { answer: HookAnswer } | { failure: Failure }) => {
          if (isAnswered) return;
          isAnswered = true;
          // Left to itself, a response holds a write back until the work that follows it here is done.
          outgoing.cork();
          outgoing.write(`${JSON.stringify({ to, ...said })}\n`);
          outgoing.uncork();
        };
        try {
          const { conversation, event } = checked(url.pathname, hookCall, parseObject(line));
          reply({ answer: await answerHook(workspace, admit(conversation), event, () => reply({ answer: {} })) });
        } catch (error) {
          if (isAnswered || !(error instanceof Refusal)) daemon.log(describeFault(error));
          reply({ failure: toFailure(error) });
        }
      });
      outgoing.flushHeaders();
    },
  };
}
