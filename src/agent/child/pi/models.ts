import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Api, Model, Provider } from "@earendil-works/pi-ai";
import { getAgentDir, ModelRuntime, resolveCliModel } from "@earendil-works/pi-coding-agent";
import { Refusal, toFailure } from "../../../model/errors.ts";
import type { EndpointDraft, ModelId, ModelsState, ProviderState, SignInMethod } from "../../../model/wire/drawer.ts";
import { amount } from "./context-size.ts";
import {
  answerLimit,
  completeEndpoint,
  type Endpoint,
  providerOf,
  readEndpoints,
  registerEndpoint,
  writeEndpoints,
} from "./endpoints.ts";
import { Ollama } from "./ollama.ts";
import { explainProviderError, withoutSecrets } from "./provider-errors.ts";
import type { SignIn } from "./sign-in.ts";

/** Google approves this sign-in for Pi's own command line alone. */
const NOT_OURS_TO_OFFER = "google-ai-ultra";
const TEST_MS = 60_000;

export interface UsableModel {
  runtime: ModelRuntime;
  model: Model<Api>;
  /** Set for a server that was connected by its URL. */
  server?: Ollama;
  /** What the person must know of how its server runs it. */
  caveat?: string;
}

const idOf = ({ provider, id }: Model<Api>): ModelId => `${provider}/${id}`;

const openRuntime = (folder: string) =>
  ModelRuntime.create({ authPath: join(folder, "auth.json"), modelsPath: join(folder, "models.json") });

/** The person's providers: those connected here, then those that they have set up in Pi's command line. */
export class Models {
  readonly #folder: string;
  readonly #endpointsFile: string;
  readonly #own: ModelRuntime;
  #pi?: ModelRuntime;
  readonly #endpoints = new Map<string, { endpoint: Endpoint; server: Ollama }>();
  #problems: string[] = [];

  static async open(folder: string): Promise<Models> {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return new Models(folder, await openRuntime(folder));
  }

  private constructor(folder: string, own: ModelRuntime) {
    this.#folder = folder;
    this.#endpointsFile = join(folder, "endpoints.json");
    this.#own = own;
  }

  async state(): Promise<ModelsState> {
    const usable = await this.#reload();
    const stored = new Map((await this.#own.listCredentials()).map(({ providerId, type }) => [providerId, type]));
    const providers = new Map(
      [...(this.#pi?.getProviders() ?? []), ...this.#own.getProviders()].map((provider) => [provider.id, provider]),
    );
    providers.delete(NOT_OURS_TO_OFFER);
    const connectionOf = (id: string): ProviderState["connection"] => {
      if (this.#endpoints.has(id)) return "endpoint";
      if (stored.has(id)) return stored.get(id) === "oauth" ? "account" : "key";
      const runtime = usable.find(({ model }) => model.provider === id)?.runtime;
      if (!runtime) return null;
      return runtime === this.#own ? "system" : "pi";
    };
    return {
      providers: [...providers.values()].map(({ id, name }) => {
        const preferred = preferredOf(usable, id);
        const methods = this.#endpoints.has(id) ? [] : methodsOf(this.#own.getProvider(id));
        const defaultModel = preferred && idOf(preferred.model);
        const saved = this.#endpoints.get(id)?.endpoint;
        const endpoint = saved && { ...saved, key: "", replaces: id, hasKey: saved.key !== "" };
        return { id, name, methods, connection: connectionOf(id), defaultModel, endpoint };
      }),
      models: usable.map(({ model }) => ({
        id: idOf(model),
        name: model.name,
        provider: model.provider,
        priced: model.cost.input > 0 || model.cost.output > 0,
      })),
      problems: this.#problems,
    };
  }

  /** A model that is named is never swapped for another: that would send the page to a provider nobody chose. */
  async find(wanted: string | null): Promise<UsableModel> {
    const usable = await this.#reload();
    const found =
      wanted === null
        ? preferredOf(usable, usable[0]?.model.provider)
        : (usable.find(({ model }) => idOf(model) === wanted) ?? usable.find(({ model }) => model.id === wanted));
    if (found) return found;
    if (wanted === null) throw new Refusal("NOT_FOUND", "No model is connected.", "Connect one under Models.");
    throw new Refusal(
      "NOT_FOUND",
      `The model ${wanted} is not connected.`,
      "Connect it under Models, or pick another.",
    );
  }

  async test(target: { model: ModelId } | { endpoint: EndpointDraft }): Promise<string> {
    if ("model" in target) return testModel(await this.find(target.model));
    const endpoint = await completeEndpoint(target.endpoint, readEndpoints(this.#endpointsFile));
    const id = `test-${randomUUID()}`;
    const runtime = await openRuntime(this.#folder);
    try {
      registerEndpoint(runtime, id, endpoint);
      const [model] = runtime.getModels(id);
      if (!model) throw new Refusal("NOT_FOUND", "The server has no models.");
      return await testModel({ runtime, model, server: new Ollama(endpoint) });
    } finally {
      await runtime.dispose();
    }
  }

  async addEndpoint(draft: EndpointDraft): Promise<{ provider: string }> {
    const endpoint = await completeEndpoint(draft, readEndpoints(this.#endpointsFile));
    const provider = providerOf(endpoint);
    const replaced = [provider, draft.replaces];
    const saved = readEndpoints(this.#endpointsFile);
    if (draft.replaces && draft.replaces !== provider && saved.some((each) => providerOf(each) === provider))
      throw new Refusal("CONFLICT", `${provider} is connected already.`, "Edit that connection, or remove it first.");
    // It keeps its place, since the first connection is the one that a new chat starts on.
    const place = saved.findIndex((each) => replaced.includes(providerOf(each)));
    const others = this.#endpointsBut(...replaced);
    writeEndpoints(this.#endpointsFile, others.toSpliced(place < 0 ? others.length : place, 0, endpoint));
    await this.#reload();
    return { provider };
  }

  async signIn(provider: string, method: SignInMethod, flow: SignIn): Promise<void> {
    if (provider === NOT_OURS_TO_OFFER) throw new Refusal("INVALID", "That sign-in is for Pi's own command line only.");
    await this.#own.login(provider, method, flow, { agentName: "onlythis", getDeviceId: () => this.#deviceId() });
    // A gateway ships no list of models, and has to be asked.
    if (this.#own.getModels(provider).length === 0) {
      await this.#own.refresh({ allowNetwork: true, providers: [provider], signal: flow.signal });
    }
  }

  async remove(provider: string): Promise<void> {
    if (this.#endpoints.has(provider)) writeEndpoints(this.#endpointsFile, this.#endpointsBut(provider));
    else await this.#own.logout(provider);
    await this.#reload();
  }

  async close(): Promise<void> {
    await Promise.all([this.#own.dispose(), this.#pi?.dispose()]);
  }

  /** Other projects' daemons, and Pi itself, write the same files. */
  async #reload(): Promise<UsableModel[]> {
    const problems: string[] = [];
    try {
      this.#registerEndpoints(readEndpoints(this.#endpointsFile));
    } catch (error) {
      problems.push(toFailure(error).message);
    }
    // Opening a runtime creates its files, so Pi's folder is left alone unless Pi has made it.
    if (existsSync(join(getAgentDir(), "auth.json"))) this.#pi ??= await openRuntime(getAgentDir());
    for (const runtime of this.#runtimes()) {
      await runtime.refresh({ allowNetwork: false });
      const folder = runtime === this.#own ? this.#folder : getAgentDir();
      // Pi's message may quote the file, and so a key.
      if (runtime.getError()) problems.push(`auth.json or models.json in ${folder} is not valid. Mend or delete it.`);
    }
    this.#problems = problems;
    return this.#usable();
  }

  #registerEndpoints(endpoints: Endpoint[]): void {
    const registered = [...this.#endpoints.values()].map(({ endpoint }) => endpoint);
    if (isDeepStrictEqual(registered, endpoints)) return;
    for (const id of this.#endpoints.keys()) this.#own.unregisterProvider(id);
    this.#endpoints.clear();
    for (const endpoint of endpoints) {
      registerEndpoint(this.#own, providerOf(endpoint), endpoint);
      this.#endpoints.set(providerOf(endpoint), { endpoint, server: new Ollama(endpoint) });
    }
  }

  #runtimes(): ModelRuntime[] {
    return this.#pi ? [this.#own, this.#pi] : [this.#own];
  }

  #usable(): UsableModel[] {
    const ours = new Set(this.#own.getAvailableSnapshot().map(({ provider }) => provider));
    return this.#runtimes()
      .flatMap((runtime) => runtime.getAvailableSnapshot().map((model) => ({ runtime, model })))
      .filter(({ runtime, model }) => runtime === this.#own || !ours.has(model.provider))
      .filter(({ model }) => model.provider !== NOT_OURS_TO_OFFER)
      .map((usable) => ({ ...usable, server: this.#endpoints.get(usable.model.provider)?.server }));
  }

  #endpointsBut(...ids: (string | undefined)[]): Endpoint[] {
    return readEndpoints(this.#endpointsFile).filter((endpoint) => !ids.includes(providerOf(endpoint)));
  }

  #deviceId(): string {
    const file = join(this.#folder, "device-id");
    if (!existsSync(file)) writeFileSync(file, randomUUID(), { mode: 0o600 });
    return readFileSync(file, "utf8");
  }
}

/** The first model of a catalog is often no chat model at all, so this is the one that Pi would start on. */
function preferredOf(usable: UsableModel[], provider = ""): UsableModel | undefined {
  const offered = usable.filter(({ model }) => model.provider === provider);
  const modelRuntime = offered[0]?.runtime;
  if (!modelRuntime) return undefined;
  const recommended = modelRuntime.getProvider(provider)?.getDefaultModelId?.();
  // Pi exports no table of defaults. For a name that it does not know, it gives a shallow copy of the default.
  const copy = resolveCliModel({ cliProvider: provider, cliModel: randomUUID(), modelRuntime }).model;
  return (
    offered.find(({ model }) => model.id === recommended) ??
    offered.find(({ model }) => model.cost === copy?.cost) ??
    offered[0]
  );
}

/** The model as its server runs it at this moment. */
export async function asServed(usable: UsableModel, signal: AbortSignal): Promise<UsableModel> {
  const told = await usable.server?.contextOf(usable.model.id, signal);
  if (told === undefined) return usable;
  const contextWindow = told === "untold" ? usable.model.contextWindow : told;
  const caveat =
    told === "untold"
      ? `Ollama does not say what context ${usable.model.id} has, so the connection's ${amount(contextWindow)} tokens are assumed. ` +
        `If it has fewer, it cuts the prompt without a word. Update Ollama, or start it with OLLAMA_CONTEXT_LENGTH=${contextWindow}.`
      : undefined;
  // Ollama ignores the newer name of that field.
  const compat = { maxTokensField: "max_tokens" } as const;
  return {
    ...usable,
    caveat,
    model: { ...usable.model, contextWindow, maxTokens: answerLimit(contextWindow), compat },
  };
}

function methodsOf(provider: Provider | undefined): ProviderState["methods"] {
  const { apiKey, oauth } = provider?.auth ?? {};
  const methods: ProviderState["methods"] = [];
  if (apiKey?.login) methods.push("api_key");
  if (oauth) methods.push("oauth");
  return methods;
}

/** Everything that authenticates a request to this model. */
export async function secretsOf({ runtime, model }: UsableModel): Promise<string[]> {
  const resolved = await runtime.getAuth(model).catch(() => undefined);
  const values = [resolved?.auth.apiKey, ...Object.values(resolved?.auth.headers ?? {})];
  return values.flatMap((value) => (value ? [value.replace(/^Bearer /, "")] : []));
}

async function testModel(usable: UsableModel): Promise<string> {
  const signal = AbortSignal.timeout(TEST_MS);
  const { runtime, model } = await asServed(usable, signal);
  const messages = [{ role: "user" as const, content: "Reply with the word OK.", timestamp: Date.now() }];
  const options = { maxTokens: 16, maxRetries: 0, signal };
  const { errorMessage } = await runtime.completeSimple(model, { messages }, options);
  if (errorMessage === undefined) return `${model.name} answered.`;
  throw new Refusal("INVALID", explainProviderError(withoutSecrets(errorMessage, await secretsOf(usable))));
}
