import type { AuthEvent, AuthInteraction, AuthPrompt } from "@earendil-works/pi-ai";
import type { SignInMethod, SignInState } from "../../../model/wire/drawer.ts";
import { asLiteral } from "./endpoints.ts";

/** One of Pi's login flows, turned into a state that a view can show. What the person types is never part of it. */
export class SignIn implements AuthInteraction {
  readonly #stopper = new AbortController();
  readonly signal = this.#stopper.signal;
  readonly #method: SignInMethod;
  readonly #show: (state: SignInState) => void;
  #state: SignInState = { notes: [] };
  #resolvePrompt?: (value: string) => void;

  constructor(method: SignInMethod, show: (state: SignInState) => void) {
    this.#method = method;
    this.#show = show;
  }

  // Pi copies this object's own fields, so these two cannot be methods.
  readonly notify = (event: AuthEvent): void => this.#update({ notes: [...this.#state.notes, noteOf(event)] });

  readonly prompt = async (prompt: AuthPrompt): Promise<string> => {
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    const signal = AbortSignal.any([this.signal, ...(prompt.signal ? [prompt.signal] : [])]);
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    this.#resolvePrompt = resolve;
    const secret = prompt.type === "secret";
    const field = prompt.type === "select" ? { options: [...prompt.options] } : { placeholder: prompt.placeholder };
    this.#update({ prompt: { message: prompt.message, secret, ...field } });
    try {
      const typed = (await promise).trim();
      return secret && this.#method === "api_key" ? asLiteral(typed) : typed;
    } finally {
      this.#update({ prompt: undefined });
    }
  };

  /** No value gives up. */
  reply(value?: string): void {
    if (value === undefined) this.#stopper.abort();
    else this.#resolvePrompt?.(value);
  }

  #update(change: Partial<SignInState>): void {
    this.#state = { ...this.#state, ...change };
    if (!this.signal.aborted) this.#show(this.#state);
  }
}

function noteOf(event: AuthEvent): SignInState["notes"][number] {
  switch (event.type) {
    case "auth_url":
      return { text: event.instructions ?? "Sign in on the provider's page.", url: event.url };
    case "device_code":
      return { text: "Enter this code on the provider's page.", url: event.verificationUri, code: event.userCode };
    case "info":
      return { text: event.message, url: event.links?.[0]?.url };
    case "progress":
      return { text: event.message };
  }
}
