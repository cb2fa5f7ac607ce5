import type { AgentProcess } from "../../agent/supervisor.ts";
import type { EndpointDraft, SignInState } from "../../model/wire/drawer.ts";
import type { Params } from "../../model/wire/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Viewer } from "./chats.ts";

/** Connects providers. Keys only pass through here, on their way to the agent's process (A6). */
export class ModelSetup {
  readonly #events: Workspace["events"];
  readonly #agent: AgentProcess;
  #signingIn?: { tab: string };

  constructor(events: Workspace["events"], agent: AgentProcess) {
    this.#events = events;
    this.#agent = agent;
  }

  get isSigningIn(): boolean {
    return this.#signingIn !== undefined;
  }

  addEndpoint(draft: EndpointDraft): Promise<{ provider: string }> {
    return this.#announced(this.#agent.call("addEndpoint", draft));
  }

  remove(provider: string): Promise<void> {
    return this.#announced(this.#agent.call("remove", { provider }));
  }

  /** One at a time, in the tab that asked. A newer one, or closing that tab, ends it. */
  async signIn(tab: Viewer, params: Params<"models.signIn">): Promise<{ signedIn: boolean }> {
    const attempt = { tab: tab.id };
    this.#signingIn = attempt;
    tab.onClose(() => this.#signingIn === attempt && this.reply(tab, undefined));
    try {
      return await this.#announced(this.#agent.call("signIn", params));
    } finally {
      if (this.#signingIn === attempt) this.#signingIn = undefined;
    }
  }

  reply(tab: Viewer, value: string | undefined): void {
    if (this.#signingIn?.tab === tab.id) this.#agent.tell("reply", { value });
  }

  show(state: SignInState): void {
    if (this.#signingIn) this.#events.emit("models.signingIn", state, this.#signingIn.tab);
  }

  async #announced<T>(change: Promise<T>): Promise<T> {
    const result = await change;
    this.#events.emit("models.changed", {});
    return result;
  }
}
