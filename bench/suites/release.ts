// Each tool beside the last release, in turns. `release:<commit>` compares with another commit.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { root } from "../../scripts/root.ts";
import { against, type Row } from "../row.ts";
import { interleaved, timed } from "../timing.ts";
import { BOARD_CALLS, type Call, HISTORY_CALLS, PAGE_CALLS, sampler } from "../tools/calls.ts";
import { boardOf, cardText, pageOf } from "../tools/inputs.ts";
import { addCard, type Files, type Prepare, withServers } from "../tools/servers.ts";

const RELEASE = "6d44dbd";
const ROUNDS = 101;

/** Gives its executable. The clone is kept for the next run. */
function buildCommit(commit: string): string {
  const folder = join(tmpdir(), `onlythis-bench-${commit}`);
  const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd: folder, stdio: "pipe" });
  if (!existsSync(folder)) execFileSync("git", ["clone", "--no-checkout", root, folder], { stdio: "pipe" });
  run("git", "checkout", "--detach", commit);
  run(process.execPath, "scripts/run.js", "build");
  return join(folder, "bin/onlythis.js");
}

const hundredCards = Array.from({ length: 100 }, (_, index) => ({ op: "add", text: cardText(index) }));
const notes = (count: number): Files => Array.from({ length: count }, (_, at) => [`${at}.md`, pageOf(500 + at * 5)]);

const PROJECTS: Record<string, [Files, Record<string, Call>]> = {
  "100 cards": [[["board.canvas", boardOf(100)]], BOARD_CALLS],
  "1,000 cards, growing": [
    [["board.canvas", boardOf(1000)]],
    { "Add 100 cards": () => ["canvas_edit", { ops: hundredCards }] },
  ],
  "10,000 cards": [[["board.canvas", boardOf(10_000)]], BOARD_CALLS],
  "5 kB page": [[["page.md", pageOf(5000)]], { ...PAGE_CALLS, ...HISTORY_CALLS }],
  "5 MB page": [[["page.md", pageOf(5_000_000)]], PAGE_CALLS],
  "1,000 notes": [notes(1000), { Search: (_, round) => ["knowledge_query", { query: `section ${round % 10}` }] }],
};

async function compare(commit: string, now: Prepare, before: Prepare): Promise<Row[]> {
  const row = (measure: string, times: Record<"ours" | "theirs", number>) =>
    against(measure, "ms", times.ours, commit, times.theirs, 1);
  const start = (prepare: Prepare) => async () => {
    const server = await prepare("onlythis");
    const time = await timed(() => server.connect().then(() => addCard(server)));
    await server.close();
    return time;
  };
  const rows = [row("Spawn to first card on disk", await interleaved(15, { ours: start(now), theirs: start(before) }))];
  for (const [size, [files, calls]] of Object.entries(PROJECTS)) {
    const [ours, theirs] = [await now("onlythis", files), await before("onlythis", files)];
    for (const server of [ours, theirs]) await server.connect().then(() => server.call("roots_describe"));
    // By then the index is whole, and the heap has the limits that it keeps.
    await setTimeout(6000);
    for (const [name, call] of Object.entries(calls)) {
      const times = await interleaved(ROUNDS, { ours: sampler(ours, call), theirs: sampler(theirs, call) });
      rows.push(row(`${name}, ${size}`, times));
    }
    await Promise.all([ours.close(), theirs.close()]);
  }
  return rows;
}

export default function measure([commit = RELEASE]: string[] = []): Promise<Row[]> {
  const executable = buildCommit(commit);
  return withServers((now) => withServers((before) => compare(commit, now, before), executable));
}
