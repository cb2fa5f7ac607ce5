// Each tool in a small project and in a large one, and one call through each interface.
import { setTimeout } from "node:timers/promises";
import type { Row } from "../row.ts";
import { interleaved, timed } from "../timing.ts";
import { BOARD_CALLS, type Call, HISTORY_CALLS, PAGE_CALLS, sampler } from "../tools/calls.ts";
import { boardOf, cardText, pageOf } from "../tools/inputs.ts";
import { type Files, type Prepare, type Server, withServers } from "../tools/servers.ts";

const ROUNDS = 9;
const RECEIPTS = 100_000;

function row(measure: string, { large, small }: { large: number; small: number }): Row {
  return { measure, unit: "ms", ours: large, peer: { name: "ours, in the small project", value: small } };
}

async function compare(size: string, servers: { small: Server; large: Server }, calls: Record<string, Call>) {
  const rows: Row[] = [];
  for (const [name, call] of Object.entries(calls)) {
    rows.push(
      row(
        `${name}, ${size}`,
        await interleaved(ROUNDS, { small: sampler(servers.small, call), large: sampler(servers.large, call) }),
      ),
    );
  }
  return rows;
}

/** Times the first call in each project, which starts its daemon, and then the calls given. */
async function inProjects(
  prepare: Prepare,
  size: string,
  files: { small: Files; large: Files },
  calls: Record<string, Call>,
  fill?: (server: Server) => Promise<void>,
): Promise<Row[]> {
  const [small, large] = [await prepare("onlythis", files.small), await prepare("onlythis", files.large)];
  const first = async (server: Server) => {
    await server.connect();
    return timed(() => server.call("roots_describe"));
  };
  const start = row(`Start the daemon, ${size}`, { small: await first(small), large: await first(large) });
  await fill?.(large);
  // Indexing is the search suite's to measure. One that is under way would be timed here instead of the call.
  await setTimeout(3000);
  const rows = await compare(size, { small, large }, calls);
  await Promise.all([small.close(), large.close()]);
  return fill ? rows : [start, ...rows];
}

function* ignoredFiles(count: number): Generator<[string, string]> {
  yield [".gitignore", "build/\n"];
  yield ["page.md", pageOf(5000)];
  for (let index = 0; index < count; index++) yield [`build/${index % 1000}/${index}.md`, ""];
}

async function fillHistory(server: Server): Promise<void> {
  for (let done = 0; done < RECEIPTS; done += 50) {
    await Promise.all(Array.from({ length: 50 }, () => server.call("file_read", { path: "other.md" })));
  }
}

async function interfaces(prepare: Prepare): Promise<Row[]> {
  const server = await prepare("onlythis", [["board.canvas", boardOf(100)]]);
  await server.connect();
  await server.call("canvas_list");
  const url = `http://127.0.0.1:${JSON.parse(server.cli("status", "--json")).port}/api/tools/canvas_add_text`;
  const input = { content: cardText(0) };
  const request = {
    method: "POST",
    headers: { authorization: `Bearer ${server.cli("token").trim()}` },
    body: JSON.stringify(input),
  };
  const overHttp = async () => {
    const answer = await (await fetch(url, request)).json();
    if (!answer.content || answer.isError) throw new Error(JSON.stringify(answer));
  };
  const times = await interleaved(ROUNDS, {
    MCP: () => timed(() => server.call("canvas_add_text", input)),
    HTTP: () => timed(overHttp),
    "the CLI, with Node's start": () => timed(() => server.cli("call", "canvas_add_text", request.body)),
  });
  return Object.entries(times).map(([name, ours]) => ({
    measure: `Add a card to 100 through ${name}`,
    unit: "ms",
    ours,
  }));
}

export default function measure(): Promise<Row[]> {
  const boards = (count: number): Files => [["board.canvas", boardOf(count)]];
  const pages = (bytes: number): Files => [
    ["page.md", pageOf(bytes)],
    ["other.md", "Short."],
  ];
  return withServers(async (prepare) => [
    ...(await inProjects(prepare, "10,000 cards", { small: boards(100), large: boards(10_000) }, BOARD_CALLS)),
    ...(await inProjects(prepare, "5 MB page", { small: pages(5000), large: pages(5_000_000) }, PAGE_CALLS)),
    ...(await inProjects(
      prepare,
      "200,000 ignored files",
      { small: ignoredFiles(0), large: ignoredFiles(200_000) },
      {
        "List documents": () => ["file_list", {}],
        Search: () => ["knowledge_query", { query: "section 7" }],
      },
    )),
    ...(await inProjects(
      prepare,
      "100,000 receipts",
      { small: pages(5000), large: pages(5000) },
      HISTORY_CALLS,
      fillHistory,
    )),
    ...(await interfaces(prepare)),
  ]);
}
