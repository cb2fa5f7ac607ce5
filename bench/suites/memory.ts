// What the MCP server and the daemon hold at rest, and after a long session.
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { cpuMilliseconds, residentMegabytes } from "../processes.ts";
import { against, type Row, within } from "../row.ts";
import { boardOf, pageOf } from "../tools/inputs.ts";
import { addCard, addElement, CANVAS_PEER, type Prepare, withServers } from "../tools/servers.ts";

const IDLE_SECONDS = 10;
const CALLS = 8000;

async function atRest(prepare: Prepare): Promise<Row[]> {
  const [ours, peer] = [await prepare("onlythis"), await prepare(CANVAS_PEER)];
  const rows: Row[] = [];
  await ours.connect();
  await peer.connect();
  await Promise.all([addCard(ours), addElement(peer)]);
  const [ourPids, peerPids] = [await ours.pids(), await peer.pids()];
  // Long enough for start-up's background work and V8's first idle collections.
  await setTimeout(2 * IDLE_SECONDS * 1000);
  if (existsSync("/proc/self/schedstat")) {
    const [oursBefore, peerBefore] = [cpuMilliseconds(ourPids), cpuMilliseconds(peerPids)];
    await setTimeout(IDLE_SECONDS * 1000);
    const used = cpuMilliseconds(ourPids) - oursBefore;
    rows.push({
      measure: `CPU in ${IDLE_SECONDS} idle seconds`,
      unit: "ms",
      ours: used,
      peer: { name: CANVAS_PEER, value: cpuMilliseconds(peerPids) - peerBefore },
      target: "none: under one 10 ms tick",
      met: used < 10,
    });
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
  );
  for (const server of [ours, peer]) await server.close();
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
  const after = `after ${CALLS.toLocaleString("en")} calls`;
  return [
    within(`The daemon ${after}`, "MB", daemon, 130),
    { measure: `The MCP server ${after}`, unit: "MB", ours: mcp },
  ];
}

export default function measure(): Promise<Row[]> {
  return withServers(async (prepare) => [...(await atRest(prepare)), ...(await afterManyCalls(prepare))]);
}
