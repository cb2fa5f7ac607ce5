import { z } from "zod";
import { Refusal } from "../../../model/errors.ts";
import { amount, LEAST_CONTEXT } from "./context-size.ts";
import { explainProviderError } from "./provider-errors.ts";

const ASK_MS = 5_000;

const loadedShape = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })),
});
const shownShape = z.object({ capabilities: z.array(z.string()) });

/**
 * What only Ollama's own API says. It cuts a prompt that is too long without a word, and chat completions can neither
 * set nor tell its context size. Any other server is asked once, and then left alone.
 */
export class Ollama {
  readonly #base: string;
  readonly #headers: Record<string, string>;
  #isOllama?: boolean;

  constructor({ url, key }: { url: string; key: string }) {
    this.#base = url.replace(/\/v1$/, "");
    this.#headers = key ? { authorization: `Bearer ${key}` } : {};
    if (this.#base === url) this.#isOllama = false;
  }

  /** Leaves out those that only embed. */
  async chatModels(names: string[]): Promise<string[]> {
    if (!(await this.#isThere())) return names;
    const canChat = async (model: string) => {
      const shown = await this.#ask("show", { model }).then((response) => response.json());
      return shownShape.safeParse(shown).data?.capabilities.includes("completion") ?? true;
    };
    const verdicts = await Promise.all(names.map((name) => canChat(name).catch(() => true)));
    return names.filter((_, index) => verdicts[index]);
  }

  /** The size is known only once the model is loaded, and changes with the server's settings, so each run asks. */
  async contextOf(model: string, signal: AbortSignal): Promise<number | "untold" | undefined> {
    if (!(await this.#isThere())) return undefined;
    const loading = await this.#ask("generate", { model }, signal).catch(() => undefined);
    // The request for the chat then fails too, and says why.
    if (!loading) return undefined;
    const said = await loading.text();
    if (loading.status >= 500) throw new Refusal("INVALID", explainProviderError(`${loading.status} ${said}`));
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    const tokens = (await this.#loaded())?.find(({ name }) => names.includes(name.toLowerCase()))?.context_length;
    if (!tokens) return loading.ok ? "untold" : undefined;
    if (tokens >= LEAST_CONTEXT) return tokens;
    throw new Refusal(
      "TOO_LARGE",
      `Ollama runs ${model} with a context of ${amount(tokens)} tokens, and the drawer needs ${amount(LEAST_CONTEXT)}.`,
      "Raise the context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=16384. " +
        "If the size stays the same, the model or its Modelfile sets it, so pick another model.",
    );
  }

  async #isThere(): Promise<boolean> {
    // A server that is down or overloaded has not said what it is.
    this.#isOllama ??= await this.#loaded().then(Boolean, () => undefined);
    return this.#isOllama ?? false;
  }

  async #loaded() {
    const response = await this.#ask("ps");
    const answer = await response.json().catch(() => undefined);
    if (response.status >= 500) throw new Refusal("INVALID", explainProviderError(`${response.status}`));
    return loadedShape.safeParse(answer).data?.models;
  }

  #ask(route: string, body?: object, signal = AbortSignal.timeout(ASK_MS)): Promise<Response> {
    const post = body && { method: "POST", body: JSON.stringify(body) };
    return fetch(`${this.#base}/api/${route}`, { ...post, headers: this.#headers, redirect: "manual", signal });
  }
}
