import { setDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { orNothing } from "../../model/errors.ts";
import { isRecord } from "../../model/json/parse.ts";
import type { LightRagServer } from "./lightrag-settings.ts";

const PATIENCE_MS = 3000;
/** Node gives each address of a host 250 ms, too little for a slow link. Half is left for the next address. */
const ATTEMPT_MS = PATIENCE_MS / 2;
const LARGEST_ANSWER = 16 * 1024 * 1024;

/** Text that LightRAG holds, from what it calls `file`. It may be out of date, or not from our files at all. */
export interface Chunk {
  file: string;
  content: string;
}

class BadAnswer extends Error {}

async function readJson({ body }: Response): Promise<unknown> {
  const parts: Uint8Array[] = [];
  let size = 0;
  const reader = body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    size += part.value.length;
    if (size > LARGEST_ANSWER) throw new BadAnswer("sent too large an answer");
    parts.push(part.value);
  }
  return JSON.parse(Buffer.concat(parts).toString());
}

/** LightRAG refuses a query of under three characters. Said twice, it means the same. */
const longEnough = (query: string): string => ([...query].length < 3 ? `${query} ${query}` : query);

/** LightRAG keeps only a file's name, and refuses a second file of that name, so a whole path has to be escaped. */
const pathIn = (name: string): string => orNothing(() => decodeURIComponent(name)) ?? name;

async function fetchChunks({ url, key }: LightRagServer, query: string, limit: number): Promise<Chunk[]> {
  // For the whole process, as `fetch` has no such option. The daemon calls no other host.
  setDefaultAutoSelectFamilyAttemptTimeout(ATTEMPT_MS);
  const response = await fetch(`${url}/query/data`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { "x-api-key": key }) },
    // The other modes first ask a language model for keywords, which takes longer than a search can wait.
    body: JSON.stringify({ query: longEnough(query.trim()), mode: "naive", top_k: limit, chunk_top_k: limit }),
    // A redirect would carry the query and the key to a server that the person did not name.
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 401 || response.status === 403) throw new BadAnswer("did not accept the key");
  if (!response.ok) throw new BadAnswer(`answered with status ${response.status}`);
  const answer = await readJson(response);
  if (!isRecord(answer) || !isRecord(answer.data)) throw new SyntaxError();
  const chunks: unknown[] = Array.isArray(answer.data.chunks) ? answer.data.chunks.slice(0, limit) : [];
  return chunks.flatMap((chunk) =>
    isRecord(chunk) && typeof chunk.content === "string" && typeof chunk.file_path === "string"
      ? [{ file: pathIn(chunk.file_path), content: chunk.content }]
      : [],
  );
}

/** Our own words only: what the server or the network says may hold its address, the key or text from its files. */
function describe(error: unknown): string {
  if (error instanceof BadAnswer) return error.message;
  if (error instanceof SyntaxError) return "sent an answer that is not in its documented form";
  const isLate = error instanceof Error && error.name === "TimeoutError";
  return isLate ? `did not answer within ${PATIENCE_MS / 1000} seconds` : "could not be reached";
}

/** Never rejects: a server that is down or slow gives a note and no chunks. */
export async function askLightRag(
  server: LightRagServer,
  query: string,
  limit: number,
): Promise<{ chunks: Chunk[]; note?: string }> {
  try {
    return { chunks: await fetchChunks(server, query, limit) };
  } catch (error) {
    return { chunks: [], note: `LightRAG ${describe(error)}, so these results are from the local index alone.` };
  }
}
