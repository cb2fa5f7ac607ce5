import { registerLazyBedrockProvider } from "@earendil-works/pi-ai/lazy-bedrock-provider";
import { registerLazyOAuthFlows } from "@earendil-works/pi-ai/lazy-oauth";
import { Refusal, toFailure } from "../../../model/errors.ts";
import type { Channel } from "../../channel.ts";
import type { AgentCalls, CallsFromAgent } from "../../protocol.ts";
import { connectToParent } from "../parent.ts";
import { ChatSession } from "./chat-session.ts";
import { Models } from "./models.ts";
import { setUpNetwork } from "./network.ts";
import { SignIn } from "./sign-in.ts";

const [projectRoot = "", agentFolder = ""] = process.argv.slice(2);

// Pi would make transcripts readable by every user.
process.umask(0o077);
// Without these, Pi looks for sign-in flows and Bedrock beside its own files, which a bundle does not have.
registerLazyOAuthFlows();
registerLazyBedrockProvider();
setUpNetwork(process.env);

const models = Models.open(agentFolder);
const sessions = new Map<string, ChatSession>();
const runs = new Map<string, AbortController>();
let signingIn: SignIn | undefined;

const parent: Channel<CallsFromAgent, AgentCalls> = connectToParent<CallsFromAgent, AgentCalls>(
  {
    run({ run, setup, message }) {
      const session = sessions.get(setup.chat) ?? new ChatSession({ parent, models, projectRoot, agentFolder });
      sessions.set(setup.chat, session);
      const stopper = new AbortController();
      runs.set(run, stopper);
      return session.run(run, stopper.signal, setup, message).finally(() => runs.delete(run));
    },
    stop: ({ run }) => runs.get(run)?.abort(),
    unload({ chat }) {
      const session = sessions.get(chat);
      sessions.delete(chat);
      return session?.close();
    },
    lastRequest: ({ chat }) => sessions.get(chat)?.lastRequest,
    models: async () => (await models).state(),
    test: async (target) => (await models).test(target),
    addEndpoint: async (draft) => (await models).addEndpoint(draft),
    remove: async ({ provider }) => (await models).remove(provider),
    reply: ({ value }) => signingIn?.reply(value),
    async signIn({ provider, method }) {
      signingIn?.reply(undefined);
      const flow = new SignIn(method, (state) => parent.tell("signingIn", state));
      signingIn = flow;
      try {
        await (await models).signIn(provider, method, flow);
        return { signedIn: true };
      } catch (error) {
        if (flow.signal.aborted) return { signedIn: false };
        throw new Refusal("INVALID", `Signing in failed: ${toFailure(error).message}.`, "Try again.");
      }
    },
  },
  async () => (await models).close(),
);
