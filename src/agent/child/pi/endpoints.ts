import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { ModelRuntime } from "@earendil-works/pi-coding-agent";
import { z } from "zod";
import { Refusal, toFailure } from "../../../model/errors.ts";
import { type EndpointDraft, endpointDraft } from "../../../model/wire/drawer.ts";
import { explainProviderError } from "./provider-errors.ts";

const LIST_MS = 15_000;

const endpointShape = endpointDraft.extend({
  url: z.url({ protocol: /^https?$/, error: "The URL must start with http:// or https://" }),
  key: z.string().regex(/^[ -~]*$/, "The key may hold only plain ASCII characters"),
  contextTokens: z.number().int().min(8192, "The context must be at least 8192 tokens"),
});

/** Pi runs a value that starts with `!` as a command and expands `$NAME`. What the person types is only text. */
export const asLiteral = (typed: string): string => typed.replace(/[$!]/g, "$$$&");

/** Such as `localhost:11434`. It has no `/`, which parts a provider from its model. */
export function endpointId({ url }: EndpointDraft): string {
  const { host, pathname } = new URL(url);
  return `${host}${pathname.replace(/(\/v1)?\/?$/, "").replaceAll("/", "-")}`;
}

export function readEndpoints(file: string): EndpointDraft[] {
  try {
    return existsSync(file) ? z.array(endpointShape).parse(JSON.parse(readFileSync(file, "utf8"))) : [];
  } catch {
    // A parser's message may quote the file, and so a key.
    throw new Refusal("UNREADABLE", `${file} is not a valid list of endpoints.`, "Mend or delete it.");
  }
}

export function writeEndpoints(file: string, endpoints: EndpointDraft[]): void {
  const temporary = `${file}.${process.pid}`;
  writeFileSync(temporary, JSON.stringify(endpoints, null, 2), { mode: 0o600, flush: true });
  renameSync(temporary, file);
}

/** Checks what the person typed, and asks the server for its models if they named none. */
export async function completeEndpoint(draft: EndpointDraft): Promise<EndpointDraft> {
  const url = draft.url.trim().replace(/(\/chat\/completions)?\/*$/, "");
  const parsed = endpointShape.safeParse({ ...draft, url, key: draft.key.trim() });
  if (!parsed.success) throw new Refusal("INVALID", `${parsed.error.issues[0]?.message}.`);
  const { username, password, search } = new URL(url);
  if (username || password || search) {
    throw new Refusal("INVALID", "The URL may not hold a password or a query.", "Put the key in its own field.");
  }
  const endpoint = parsed.data;
  return endpoint.models.length > 0 ? endpoint : { ...endpoint, models: await listModels(endpoint) };
}

async function listModels({ url, key }: EndpointDraft): Promise<string[]> {
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  const response = await fetch(`${url}/models`, { headers, signal: AbortSignal.timeout(LIST_MS) }).catch((error) => {
    throw new Refusal("INVALID", explainProviderError(`${url}: ${toFailure(error).message}`));
  });
  if (response.status === 401 || response.status === 403) {
    throw new Refusal("INVALID", `${url} did not accept the key (${response.status}).`, "Check it and try again.");
  }
  const listShape = z.object({ data: z.array(z.object({ id: z.string().min(1) })).min(1) });
  const list = listShape.safeParse(await response.json().catch(() => undefined));
  if (list.success) return list.data.data.map(({ id }) => id);
  throw new Refusal(
    "NOT_FOUND",
    `${url}/models lists no models (${response.status}).`,
    "Check that the URL ends where the API starts, often in /v1, or type a model's name.",
  );
}

export function registerEndpoint(runtime: ModelRuntime, id: string, endpoint: EndpointDraft): void {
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
      maxTokens: Math.min(16_384, Math.floor(contextTokens / 4)),
    })),
  });
}
