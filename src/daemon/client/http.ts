import { Agent, type ClientRequest, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { type Failure, Refusal } from "../../model/errors.ts";

export interface Exchange {
  method?: "GET" | "POST";
  path: string;
  token?: string;
  body?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal | undefined;
}

// `fetch` would cost every short-lived command the load of a whole HTTP stack, and may follow a proxy setting.
let agent: Agent | undefined;

/** The first call loads Node's HTTP client, so make it while there is something else to wait for. */
export const httpAgent = (): Agent => (agent ??= new Agent({ keepAlive: true }));

/** The daemon did not answer, or is not ours any more. The same request may be sent to its successor. */
export class Unreachable extends Error {}

/** The caller writes its body. */
export function open(port: number, { method = "POST", path, token, headers, signal }: Exchange): ClientRequest {
  const all = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }), ...headers };
  return request({ host: "127.0.0.1", port, method, path, agent: httpAgent(), signal, headers: all });
}

/** Resolves once the headers are in. */
export function send(port: number, exchange: Exchange) {
  return new Promise<IncomingMessage>((resolve, reject) => {
    open(port, exchange)
      .on("response", resolve)
      .on("error", (error) => reject(exchange.signal?.aborted ? error : new Unreachable(error.message)))
      .end(exchange.body);
  });
}

export async function readAnswer<T>(response: IncomingMessage): Promise<T> {
  let answer: T & Partial<Failure>;
  try {
    answer = JSON.parse(await text(response));
  } catch {
    throw new Unreachable("its answer was cut short");
  }
  const status = response.statusCode ?? 0;
  if (status === 401 || status === 503) throw new Unreachable(answer.message);
  if (status >= 400 && answer.code) throw new Refusal(answer.code, answer.message ?? "");
  return answer;
}
