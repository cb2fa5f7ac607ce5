// Being ready to undo any file of a large repository, beside a shadow git: `git add -A` and `git write-tree` into a
// git folder of its own. Ours is all that the daemon does from its start, on every thread. FILES sets another size.
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  globSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout } from "node:timers/promises";
import { root } from "../../scripts/root.ts";
import { cpuMilliseconds, cpuWithEnded, residentMegabytes } from "../processes.ts";
import type { Row } from "../row.ts";
import { timed } from "../timing.ts";
import { type Server, withServers } from "../tools/servers.ts";

const FILES = Number(process.env.FILES ?? 50_000);
const FILES_PER_FOLDER = 12;
const TURNS = 10;
const PEER = "a shadow git";

const pathOf = (index: number) => {
  const folder = Math.floor(index / FILES_PER_FOLDER);
  return `packages/p${folder >> 6}/src/part${folder & 63}/file${index}.ts`;
};

/** Stretches of our own source, each with names of its own. Most are small, a few are large, and the mean is 2.5 kB. */
function* sourceFiles(): Generator<[string, string]> {
  const names = globSync("{src,e2e}/**/*.{ts,tsx}", { cwd: root }).sort();
  const corpus = names.map((name) => readFileSync(join(root, name), "utf8")).join("");
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  yield [".gitignore", "node_modules/\ndist/\n*.log\n"];
  for (let index = 0; index < FILES; index++) {
    const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const size = Math.min(400_000, Math.ceil(1300 * Math.exp(1.1 * normal)));
    const start = Math.floor(random() * (corpus.length - size));
    const own = index.toString(36);
    const text = corpus.slice(start, start + size).replace(/[a-z]{3,}[A-Z]\w+/g, (name) => name + own);
    yield [pathOf(index), `// File ${index}\n${text.toWellFormed()}\n`];
  }
}

function megabytesUnder(folder: string, pattern: string): number {
  const blocks = globSync(pattern, { cwd: folder }).map((name) => statSync(join(folder, name)).blocks);
  return (blocks.reduce((sum, count) => sum + count, 0) * 512) / 2 ** 20;
}

/** Gives the CPU that it took. */
function git(project: string, gitFolder: string, ...commands: string[]): number {
  const env = { PATH: process.env.PATH, HOME: gitFolder, GIT_DIR: gitFolder, GIT_WORK_TREE: project };
  const before = cpuWithEnded(process.pid).children;
  for (const command of commands) execFileSync("git", command.split(" "), { cwd: project, env, stdio: "ignore" });
  return cpuWithEnded(process.pid).children - before;
}

/** Every other turn saves as `sed -i` does, with a new file in the old one's place. */
function change(project: string, turn: number): void {
  const file = join(project, pathOf(turn * 7));
  if (turn % 2 === 0) appendFileSync(file, `// Turn ${turn}\n`);
  else {
    writeFileSync(`${file}.new`, `${readFileSync(file, "utf8")}// Turn ${turn}\n`);
    renameSync(`${file}.new`, file);
  }
}

async function inRepository(server: Server, label: string): Promise<Row[]> {
  const { project, home } = server;
  const shadow = mkdtempSync(join(tmpdir(), "onlythis-bench-shadow-"));
  const snapshot = () => git(project, shadow, "add -A", "write-tree");
  git(project, shadow, "init");
  const peerFirst = snapshot();
  const peerDisk = megabytesUnder(shadow, "**");

  const known = globSync(".onlythis/projects/*", { cwd: home });
  await server.connect();
  await server.call("roots_describe");
  const state = join(home, globSync(".onlythis/projects/*", { cwd: home }).find((each) => !known.includes(each)) ?? "");
  const { pid } = JSON.parse(readFileSync(join(state, "daemon.json"), "utf8"));
  const db = new DatabaseSync(join(state, "state.db"), { readOnly: true });
  const count = (sql: string) => Number(db.prepare(`SELECT count(*) AS count FROM ${sql}`).get()?.count);
  let slowest = 0;
  while (count("records WHERE scope = 'baseline-of-files' AND value ->> 'complete'") === 0) {
    slowest = Math.max(slowest, await timed(() => server.call("roots_describe")));
    await setTimeout(100);
  }
  const { own, children } = cpuWithEnded(pid);
  const copied = count("documents WHERE copy IS NOT NULL");
  if (copied !== FILES) throw new Error(`Only ${copied} of ${FILES} files have a copy.`);
  const disk = megabytesUnder(state, "state.db*");

  await setTimeout(20_000);
  const memory = residentMegabytes([pid]);
  let [oursNext, peerNext] = [0, 0];
  for (let turn = 0; turn < TURNS; turn++) {
    const before = cpuMilliseconds([pid]);
    change(project, turn);
    while (count("changes WHERE patch IS NOT NULL") <= turn) await setTimeout(10);
    await setTimeout(200);
    oursNext += (cpuMilliseconds([pid]) - before) / TURNS;
    peerNext += snapshot() / TURNS;
  }
  db.close();
  rmSync(shadow, { recursive: true });
  await server.close();

  const beside = (measure: string, unit: string, ours: number, value: number, share: number): Row => ({
    measure: `${measure}, ${label}`,
    unit,
    ours,
    peer: { name: PEER, value },
    target: share === 0.5 ? "Half" : "A tenth",
    met: ours <= value * share,
  });
  return [
    beside("Ready to undo: CPU", "ms", own + children, peerFirst, 0.5),
    beside("Ready to undo: disk", "MB", disk, peerDisk, 0.5),
    beside("Record a turn that changed one file: mean CPU", "ms", oursNext, peerNext, 0.1),
    {
      measure: `The slowest call meanwhile, ${label}`,
      unit: "ms",
      ours: slowest,
      target: "100 ms",
      met: slowest < 100,
    },
    { measure: `The daemon's memory 20 s later, ${label}`, unit: "MB", ours: memory },
  ];
}

export default function measure(): Promise<Row[]> {
  return withServers(async (prepare) => {
    const rows = await inRepository(await prepare("onlythis", sourceFiles()), "no git");
    const server = await prepare("onlythis", sourceFiles());
    git(server.project, join(server.project, ".git"), "init", "add -A");
    return [...rows, ...(await inRepository(server, "with git"))];
  });
}
