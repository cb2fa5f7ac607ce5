// What the MCP server and the daemon hold at rest, and after a long session.
import { spawn } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { makePdf, pageSaying } from "../../src/workspace/pdf/testing/pdfs.ts";
import { makeImage } from "../../src/workspace/pictures/testing/images.ts";
import { cpuMilliseconds, privateMegabytes, residentMegabytes } from "../processes.ts";
import { against, type Row, within } from "../row.ts";
import { boardOf, pageOf } from "../tools/inputs.ts";
import { addCard, addElement, CANVAS_PEER, type Files, type Prepare, withServers } from "../tools/servers.ts";

const IDLE_SECONDS = 10;
const CALLS = 8000;
/** Less than any daemon needs: it answers one request, from a database in memory. */
const BARE_DAEMON = `
  const db = new (require("node:sqlite").DatabaseSync)(":memory:");
  const answer = (_, response) => response.end(require("node:crypto").hash("sha256", db.prepare("SELECT 'a' AS a").get().a));
  const server = require("node:http").createServer(answer).unref();
  server.listen(0, "127.0.0.1", () =>
    require("node:net").connect(server.address().port, "127.0.0.1").resume().end("GET / HTTP/1.0\\r\\n\\r\\n"),
  );
  process.stdin.resume()`;

/** Ten each of pictures, PDFs and mock-ups, or as many pages in their place. */
function* thirtyFiles(areMedia: boolean): Files {
  for (let index = 0; index < 10; index++)
    for (const [ending, content] of Object.entries({
      png: makeImage(400, 300),
      pdf: makePdf([pageSaying(`Report ${index}`)]),
      html: `<!doctype html><h1>Screen ${index}</h1>`,
    }))
      yield areMedia ? [`${index}.${ending}`, content] : [`${index}-${ending}.md`, `# Note ${index}\n`];
}

async function atRest(prepare: Prepare): Promise<Row[]> {
  const [ours, peer] = [await prepare("onlythis"), await prepare(CANVAS_PEER)];
  const [media, pages] = [await prepare("onlythis", thirtyFiles(true)), await prepare("onlythis", thirtyFiles(false))];
  for (const server of [ours, peer, media, pages]) {
    await server.connect();
    await (server === peer ? addElement : addCard)(server);
  }
  const empty = ["process.stdin.resume()", BARE_DAEMON].map((code) => spawn(process.execPath, ["--eval", code]));
  const [ourPids, peerPids] = [await ours.pids(), await peer.pids()];
  const beside = (measure: string, unit: string, read: (pids: number[]) => number): Row => ({
    measure,
    unit,
    ours: read(ourPids),
    peer: { name: CANVAS_PEER, value: read(peerPids) },
  });
  // Long enough for start-up's background work and V8's first idle collections.
  await setTimeout(2 * IDLE_SECONDS * 1000);
  const rows: Row[] = [];
  if (process.platform === "linux") {
    const before = new Map([ourPids, peerPids].map((pids) => [pids, cpuMilliseconds(pids)]));
    await setTimeout(IDLE_SECONDS * 1000);
    const cpu = beside(
      `CPU in ${IDLE_SECONDS} idle seconds`,
      "ms",
      (pids) => cpuMilliseconds(pids) - (before.get(pids) ?? 0),
    );
    rows.push(
      { ...cpu, target: "none: under one 10 ms tick", met: cpu.ours < 10 },
      beside("Idle memory that is not shared", "MB", privateMegabytes),
    );
  }
  rows.push(
    against(
      "Idle memory, both processes",
      "MB",
      residentMegabytes(ourPids),
      CANVAS_PEER,
      residentMegabytes(peerPids),
      0.6,
    ),
    {
      measure: "A Node process that does nothing, and one that answers a request from SQLite",
      unit: "MB",
      ours: residentMegabytes(empty.map(({ pid }) => Number(pid))),
    },
    {
      measure: "Idle memory with 30 pictures, PDFs and mock-ups",
      unit: "MB",
      ours: residentMegabytes(await media.pids()),
      peer: { name: "with 30 pages", value: residentMegabytes(await pages.pids()) },
    },
  );
  for (const child of empty) child.stdin.end();
  for (const server of [ours, peer, media, pages]) await server.close();
  return rows;
}

/** Read at once, with no pause in which to give memory back, and while the worker that searches still runs. */
async function afterManyCalls(prepare: Prepare): Promise<Row[]> {
  const server = await prepare("onlythis", [
    ["board.canvas", boardOf(100)],
    ["page.md", pageOf(20_000)],
  ]);
  await server.connect();
  for (let [round, calls] = [0, 0]; calls < CALLS; round++) {
    const command = { session: "bench", tool: "Bash", input: { command: "make" }, call: String(round) };
    const edits = [{ old: `Edit number ${round}.`, new: `Edit number ${round + 1}.` }];
    for (const [tool, input] of Object.entries({
      file_read: { path: "page.md" },
      file_patch: { path: "page.md", edits },
      canvas_edit: { ops: [{ op: "update", id: `card${round % 100}`, text: `Round ${round}` }] },
      canvas_list: {},
      knowledge_query: { query: `section ${round % 40}` },
      receipt_list: {},
      before_tool: command,
      after_tool: command,
    })) {
      await server.call(tool, input);
      calls++;
    }
  }
  const [mcp = 0, daemon = 0] = (await server.pids()).map((pid) => residentMegabytes([pid]));
  await server.close();
  const after = `after ${CALLS.toLocaleString("en")} calls`;
  return [
    within(`The daemon ${after}`, "MB", daemon, 130),
    { measure: `The MCP server ${after}`, unit: "MB", ours: mcp },
  ];
}

export default function measure(): Promise<Row[]> {
  // In this order the servers at rest start as they usually do, from Node's compile cache.
  return withServers(async (prepare) => [...(await afterManyCalls(prepare)), ...(await atRest(prepare))]);
}
