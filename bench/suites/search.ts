// Search through `knowledge_query` over MCP. Set SCIFACT to a folder with SciFact in BEIR's layout to measure quality.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Row } from "../row.ts";
import { notes, queryFrom } from "../search/notes.ts";
import { ndcgAt10, readSciFact } from "../search/scifact.ts";
import { interleaved, percentile, timed } from "../timing.ts";
import { type Prepare, type Server, withServers } from "../tools/servers.ts";

const LARGE = 50_000;

const search = (server: Server, query: string, limit = 10) => server.call("knowledge_query", { query, limit });

/** Runs `meanwhile` again and again until the index is whole. */
async function untilIndexed(server: Server, meanwhile: () => Promise<unknown> = () => setTimeout(100)): Promise<void> {
  while ((await search(server, "indexed")).includes("results are partial")) await meanwhile();
}

export async function quality(prepare: Prepare, folder: string): Promise<Row[]> {
  const { pages, judged } = readSciFact(folder);
  const server = await prepare("onlythis", pages);
  await server.connect();
  await untilIndexed(server);
  let sum = 0;
  for (const { query, relevant } of judged) {
    const cited = (await search(server, query, 20)).matchAll(/onlythis:\/\/[^/]+\/(\d+)\.md/g);
    sum += ndcgAt10([...new Set(Array.from(cited, ([, id]) => String(id)))], relevant);
  }
  await server.close();
  const ours = sum / judged.length;
  const measure = `SciFact by document, ${pages.length} pages and ${judged.length} queries`;
  return [{ measure, unit: "nDCG@10", ours, target: "At least 0.68", met: ours >= 0.68 }];
}

async function besidePeer(prepare: Prepare): Promise<Row[]> {
  const [ours, peer] = [await prepare("onlythis", notes(1000)), await prepare("mcpvault", notes(1000))];
  await Promise.all([ours.connect(), peer.connect()]);
  await untilIndexed(ours);
  const sampler = (ask: (query: string) => Promise<string>) => {
    let round = 0;
    return () =>
      timed(async () => {
        const query = queryFrom(31 * round++, 4);
        if (!(await ask(query)).includes(".md")) throw new Error(`Nothing was found for "${query}".`);
      });
  };
  const times = await interleaved(31, {
    ours: sampler((query) => search(ours, query)),
    peer: sampler((query) => peer.call("search_notes", { query, limit: 10 })),
  });
  await Promise.all([ours.close(), peer.close()]);
  return [
    {
      measure: "A query of 4 words on 1,000 notes, median",
      unit: "ms",
      ours: times.ours,
      peer: { name: "mcpvault", value: times.peer },
      target: "At most a tenth of the peer's",
      met: times.ours <= times.peer / 10,
    },
  ];
}

async function atScale(prepare: Prepare): Promise<Row[]> {
  const server = await prepare("onlythis", notes(LARGE));
  await server.connect();
  await server.call("roots_describe");
  const calls = { read: [] as number[], write: [] as number[] };
  const callTools = async () => {
    for (let round = 0; round < 10; round++) {
      calls.read.push(await timed(() => server.call("file_read", { path: "notes/0/0.md" })));
      calls.write.push(await timed(() => server.call("canvas_add_text", { content: "A card" })));
      await setTimeout(20);
    }
  };
  const build = await timed(() => untilIndexed(server, callTools));
  const queries: number[] = [];
  for (let round = 0; round < 200; round++) {
    queries.push(await timed(() => search(server, queryFrom(round * 241, 1 + (round % 12)))));
  }
  server.cli("stop");
  const restart = await timed(() => untilIndexed(server));
  await server.close();
  const quick = (measure: string, ours: number): Row => ({
    measure,
    unit: "ms",
    ours,
    target: "Under 100 ms",
    met: ours < 100,
  });
  return [
    { measure: "The first index of 50,000 pages", unit: "s", ours: build / 1000 },
    ...Object.entries(calls).flatMap(([kind, times]) => [
      quick(`A ${kind} meanwhile, 95th percentile`, percentile(times, 95)),
      quick(`A ${kind} meanwhile, slowest of ${times.length}`, percentile(times, 100)),
    ]),
    { measure: "A query of 1 to 12 words on 50,000 pages, median", unit: "ms", ours: percentile(queries, 50) },
    quick("A query of 1 to 12 words on 50,000 pages, 95th percentile", percentile(queries, 95)),
    { measure: "From a restart to a whole index of 50,000 pages", unit: "s", ours: restart / 1000 },
  ];
}

/** Real code: the packages that this checkout has installed. */
function sources(count: number): [path: string, text: string][] {
  const folder = fileURLToPath(new URL("../../node_modules/", import.meta.url));
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /^[^.].*\.[cm]?[jt]s$/.test(name),
  );
  const isSmall = (name: string) => statSync(folder + name).isFile() && statSync(folder + name).size < 50_000;
  const chosen = names.sort().filter(isSmall).slice(0, count);
  return chosen.map((name) => [`src/${name.replaceAll("node_modules", "deps")}`, readFileSync(folder + name, "utf8")]);
}

export async function amongCode(prepare: Prepare): Promise<Row[]> {
  const code = sources(20_000);
  const [alone, mixed] = [await prepare("onlythis", notes(1000)), await prepare("onlythis", [...notes(1000), ...code])];
  await Promise.all([alone.connect(), mixed.connect()]);
  await untilIndexed(alone);
  const isPartial = async (query: string) => (await search(mixed, query)).includes("results are partial");
  while (await isPartial(queryFrom(0, 4))) await setTimeout(100);
  let round = 0;
  const onPages = (server: Server) => () => timed(() => search(server, queryFrom(31 * (round++ >> 1), 4)));
  const meanwhile = { alone: [] as number[], mixed: [] as number[], read: [] as number[], readAlone: [] as number[] };
  const build = await timed(async () => {
    while (await isPartial("createElement")) {
      meanwhile.alone.push(await onPages(alone)());
      meanwhile.mixed.push(await onPages(mixed)());
      meanwhile.readAlone.push(await timed(() => alone.call("file_read", { path: "notes/0/0.md" })));
      meanwhile.read.push(await timed(() => mixed.call("file_read", { path: "notes/0/0.md" })));
      await setTimeout(200);
    }
  });
  const after = await interleaved(31, { alone: onPages(alone), mixed: onPages(mixed) });
  const names = ["createElement", "read_file", "parseOptions", "getToken", "syntax tree", "toString", "isArray"];
  const byName: number[] = [];
  for (const name of [...names, ...names, ...names]) byName.push(await timed(() => search(mixed, name)));
  await Promise.all([alone.close(), mixed.close()]);
  const megabytes = Math.round(code.reduce((sum, [, text]) => sum + text.length, 0) / 2 ** 20);
  const beside = (measure: string, ours: number, value: number): Row => ({
    measure,
    unit: "ms",
    ours,
    peer: { name: "the same pages with no code", value },
  });
  return [
    { measure: `The first index of ${code.length} source files, ${megabytes} MB`, unit: "s", ours: build / 1000 },
    beside("A read meanwhile, 95th percentile", percentile(meanwhile.read, 95), percentile(meanwhile.readAlone, 95)),
    beside(
      "A query on 1,000 notes meanwhile, median",
      percentile(meanwhile.mixed, 50),
      percentile(meanwhile.alone, 50),
    ),
    beside("A query on 1,000 notes afterwards, median", after.mixed, after.alone),
    { measure: "A name in that code, median", unit: "ms", ours: percentile(byName, 50) },
  ];
}

export default function measure(): Promise<Row[]> {
  const { SCIFACT } = process.env;
  if (!SCIFACT) console.error("SCIFACT names no folder, so the quality of search is not measured.");
  return withServers(async (prepare) => [
    ...(SCIFACT ? await quality(prepare, SCIFACT) : []),
    ...(await besidePeer(prepare)),
    ...(await atScale(prepare)),
    ...(await amongCode(prepare)),
  ]);
}
