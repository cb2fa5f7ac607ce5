import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { ModelRuntime } from "@earendil-works/pi-coding-agent";
import { z } from "zod";
import { endpointId } from "../../../model/endpoint.ts";
import { Refusal, toFailure } from "../../../model/errors.ts";
import { parseJson } from "../../../model/json/parse.ts";
import { type EndpointDraft, endpointDraft } from "../../../model/wire/drawer.ts";
import { LEAST_CONTEXT } from "./context-size.ts";
import { Ollama } from "./ollama.ts";
import { explainProviderError } from "./provider-errors.ts";

const LIST_MS = 15_000;

export type Endpoint = z.infer<typeof endpointShape>;
const endpointShape = endpointDraft.omit({ replaces: true }).extend({
  url: z.url({ protocol: /^https?$/, error: "The URL must start with http:// or https://" }),
  key: z.string().regex(/^[ -~]*$/, "The key may hold only plain ASCII characters"),
  contextTokens: z.number().int().min(LEAST_CONTEXT, `The context must be at least ${LEAST_CONTEXT} tokens`),
});

/** Pi runs a value that starts with `!` as a command and expands `$NAME`. What the person types is only text. */
export const asLiteral = (typed: string): string => typed.replace(/[$!]/g, "$$$&");

export const providerOf = ({ url }: Endpoint): string => endpointId(url) ?? url;

export function readEndpoints(file: string): Endpoint[] {
  try {
    return existsSync(file) ? z.array(endpointShape).parse(parseJson(readFileSync(file, "utf8"), file)) : [];
  } catch {
    // A parser's message may quote the file, and so a key.
    throw new Refusal("UNREADABLE", `${file} is not a valid list of endpoints.`, "Mend or delete it.");
  }
}

export function writeEndpoints(file: string, endpoints: Endpoint[]): void {
  const temporary = `${file}.${process.pid}`;
  writeFileSync(temporary, JSON.stringify(endpoints, null, 2), { mode: 0o600, flush: true });
  renameSync(temporary, file);
}

/** Checks what the person typed, and asks the server for its models if they named none. */
export async function completeEndpoint(draft: EndpointDraft, saved: Endpoint[]): Promise<Endpoint> {
  const url = draft.url.trim().replace(/(\/chat\/completions)?\/*$/, "");
  const edited = saved.find((each) => providerOf(each) === draft.replaces);
  // A saved key goes to no other server than the one that it was given for (A6).
  const savedKey = edited && URL.parse(url)?.origin === new URL(edited.url).origin ? edited.key : "";
  const parsed = endpointShape.safeParse({ ...draft, url, key: draft.key.trim() || savedKey });
  if (!parsed.success) throw new Refusal("INVALID", `${parsed.error.issues[0]?.message}.`);
  const { username, password, search } = new URL(url);
  if (username || password || search) {
    throw new Refusal("INVALID", "The URL may not hold a password or a query.", "Put the key in its own field.");
  }
  const endpoint = parsed.data;
  return endpoint.models.length > 0 ? endpoint : { ...endpoint, models: await listModels(endpoint) };
}

async function listModels({ url, key }: Endpoint): Promise<string[]> {
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  const response = await fetch(`${url}/models`, { headers, signal: AbortSignal.timeout(LIST_MS) }).catch((error) => {
    throw new Refusal("INVALID", explainProviderError(`${url}: ${toFailure(error).message}`));
  });
  if (response.status === 401 || response.status === 403) {
    throw new Refusal("INVALID", `${url} did not accept the key (${response.status}).`, "Check it and try again.");
  }
  const listShape = z.object({ data: z.array(z.object({ id: z.string().min(1) })).min(1) });
  const list = listShape.safeParse(await response.json().catch(() => undefined));
  const models = await new Ollama({ url, key }).chatModels(list.data?.data.map(({ id }) => id) ?? []);
  if (models.length > 0) return models;
  throw new Refusal(
    "NOT_FOUND",
    `${url}/models lists no chat models (${response.status}).`,
    "Check that the URL ends where the API starts, often in /v1, or type a model's name.",
  );
}

export const answerLimit = (contextTokens: number): number => Math.min(16_384, Math.floor(contextTokens / 4));

export function registerEndpoint(runtime: ModelRuntime, id: string, endpoint: Endpoint): void {
  const { url, key, models, contextTokens, images, price } = endpoint;
  runtime.registerProvider(id, {
    name: id,
    baseUrl: url,
    api: "openai-completions",
    // Pi offers no model without a key, and a local server ignores it.
    apiKey: asLiteral(key || "none"),
    models: models.map((model) => ({
      id: model,
      name: model,
      reasoning: false,
      input: images ? ["text", "image"] : ["text"],
      cost: { ...price, cacheRead: price.input, cacheWrite: price.input },
      contextWindow: contextTokens,
      maxTokens: answerLimit(contextTokens),
    })),
  });
}
