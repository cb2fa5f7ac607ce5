// The MCP server beside three others, each driven by the official client over stdio, in turn.
import { execFileSync } from "node:child_process";
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { startDesk } from "../../e2e/harness/desk.ts";
import { launchOptions } from "../../scripts/chromium.ts";
import { dist } from "../../scripts/root.ts";
import { against, type Row, within } from "../row.ts";
import { interleaved, timed } from "../timing.ts";
import { boardOf, cardText, pageOf } from "../tools/inputs.ts";
import {
  addCard,
  addElement,
  CANVAS_PEER,
  elementAt,
  type Prepare,
  type Server,
  type ServerName,
  withServers,
} from "../tools/servers.ts";

async function startUp(prepare: Prepare): Promise<Row[]> {
  const fromSpawn = (name: ServerName, then?: (server: Server) => Promise<unknown>) => async () => {
    const server = await prepare(name);
    const time = await timed(() => server.connect().then(() => then?.(server)));
    await server.close();
    return time;
  };
  const { bare, ours, ...peers } = await interleaved(7, {
    bare: () => timed(() => execFileSync(process.execPath, ["--input-type=module", "--eval", ""])),
    ours: fromSpawn("onlythis"),
    [CANVAS_PEER]: fromSpawn(CANVAS_PEER),
    mcpvault: fromSpawn("mcpvault"),
    "server-filesystem": fromSpawn("server-filesystem"),
  });
  const [name, fastest] = Object.entries(peers).reduce((a, b) => (b[1] < a[1] ? b : a));
  const first = await interleaved(5, {
    ours: fromSpawn("onlythis", addCard),
    peer: fromSpawn(CANVAS_PEER, addElement),
  });
  return [
    against("Spawn to `tools/list`, less bare Node", "ms", ours - bare, `${name}, the fastest`, fastest - bare, 0.5),
    against("Spawn to first card on disk, no daemon", "ms", first.ours, CANVAS_PEER, first.peer, 0.5),
  ];
}

function writeDurably(file: string, bytes: Buffer): void {
  writeFileSync(`${file}.tmp`, bytes, { flush: true });
  renameSync(`${file}.tmp`, file);
  if (process.platform === "win32") return;
  const folder = openSync(dirname(file), "r");
  fsyncSync(folder);
  closeSync(folder);
}

async function adds(prepare: Prepare): Promise<Row[]> {
  const small = await prepare("onlythis", [["board.canvas", boardOf(1000)]]);
  const large = await prepare("onlythis", [["board.canvas", boardOf(10_000)]]);
  const peer = await prepare(CANVAS_PEER);
  for (const server of [small, large, peer]) await server.connect();
  await peer.call("batch_create_elements", { elements: Array.from({ length: 1000 }, (_, index) => elementAt(index)) });

  const bytes = readFileSync(join(large.project, "board.canvas"));
  const one = await interleaved(51, {
    small: () => timed(() => addCard(small)),
    peer: () => timed(() => addElement(peer)),
    large: () => timed(() => addCard(large)),
    bare: () => timed(() => writeDurably(join(peer.project, "bare"), bytes)),
  });
  const ops = Array.from({ length: 100 }, (_, index) => ({ op: "add", text: cardText(index) }));
  const batch = await interleaved(9, {
    hundred: () => timed(() => small.call("canvas_edit", { ops })),
    single: () => timed(() => addCard(small)),
  });
  for (const server of [small, large, peer]) await server.close();
  return [
    against("One durable add at 1,000 cards", "ms", one.small, `${CANVAS_PEER}, in memory`, one.peer, 2),
    against("One durable add at 10,000 cards", "ms", one.large, "a bare durable write", one.bare, 3),
    against("100 cards in one `canvas_edit`", "ms", batch.hundred, "one add", batch.single, 5),
  ];
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

async function listSize(prepare: Prepare): Promise<Row[]> {
  const ours = await prepare("onlythis");
  const offered = (await ours.connect()).filter(
    ({ _meta }) => !JSON.stringify(_meta ?? {}).includes('"visibility":["app"]'),
  );
  const size =
    JSON.stringify(offered.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))).length /
    1000;
  return [within("`tools/list` as a model sees it", "kB", size, 12)];
}

/** Every file that a browser fetches to show a plain document. Code, maths and diagrams load on demand. */
async function firstLoads(): Promise<Row[]> {
  const desk = startDesk();
  const browser = await chromium.launch(launchOptions());
  const rows: Row[] = [];
  try {
    for (const [kind, path, text, shown] of [
      ["board", "board.canvas", boardOf(4), "[data-card-id]"],
      ["page", "page.md", pageOf(2000), ".cm-line"],
    ] as const) {
      desk.write(path, text);
      const page = await browser.newPage();
      const files = new Set(["/index.html"]);
      page.on("request", (request) => files.add(new URL(request.url()).pathname));
      await desk.open(page, path);
      await page.locator(shown).first().waitFor();
      const fetched = [...files]
        .map((file) => join(dist, "web", file))
        .filter((file) => extname(file) && existsSync(file));
      const size = sum(fetched.map((file) => gzipSync(readFileSync(file)).length)) / 1000;
      rows.push(within(`The app's first load with a ${kind} shown, gzipped`, "kB", size, 300));
    }
    return rows;
  } finally {
    await browser.close();
    await desk.close();
  }
}

export default function measure(): Promise<Row[]> {
  return withServers(async (prepare) => [
    ...(await startUp(prepare)),
    ...(await adds(prepare)),
    ...(await listSize(prepare)),
    ...(await firstLoads()),
  ]);
}
