import { type BrowserContext, chromium } from "@playwright/test";
import { type Desk, startDesk } from "../../e2e/harness/desk.ts";
import { launchOptions } from "../../scripts/chromium.ts";
import { type App, onlythis, servePeers } from "../board/apps.ts";
import { measureCommon, measureCrowds, measurePhotos, measureToolCall } from "../board/measures.ts";
import { generateScene, WINDOW } from "../board/scenes.ts";
import type { Row } from "../row.ts";
import { median } from "../timing.ts";

const LARGEST = 10_000;
/** For a quicker run: `BOARD_PEERS=Excalidraw BOARD_ROUNDS=1 npm run bench -- board:10000`. */
const PEERS = (process.env.BOARD_PEERS ?? "Excalidraw,React Flow").split(",").filter(Boolean);
const ROUNDS = Number(process.env.BOARD_ROUNDS ?? 3);

type Sample = Awaited<ReturnType<typeof measureCommon>>;
type Target = Pick<Row, "target" | "met">;

const GESTURES = [
  { key: "panNear", name: "Pan at zoom 1", share: 2 },
  { key: "drag", name: "Drag a card", share: 2 },
  { key: "panFar", name: "Pan at fit-all", share: 10, fps: 55 },
  { key: "zoom", name: "Zoom", share: 4, fps: 55 },
] as const;

const atLeast = (limit: number, value: number): Target => ({ target: `at least ${limit}`, met: value >= limit });
const under = (limit: number, value: number): Target => ({ target: `under ${limit}`, met: value < limit });
const shareOf =
  (share: number) =>
  (ours: number, peer: number): Target => ({
    target: `at most 1/${share} of Excalidraw's`,
    met: ours <= peer / share,
  });

/** Each app takes its turn in every round, so that a change in the machine's load falls on all alike. */
async function compare(context: BrowserContext, apps: App[], size: number): Promise<Row[]> {
  const scene = generateScene(size);
  const samples = apps.map((): Sample[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [place, app] of apps.entries()) {
      // Plain React Flow needs minutes for one round of the largest board.
      if (round > 0 && size === LARGEST && app.name === "React Flow") continue;
      console.error(`${size} cards, round ${round + 1}: ${app.name}`);
      samples[place].push(await measureCommon(context, app, scene));
    }
  }
  function rows(
    name: string,
    unit: string,
    pick: (sample: Sample) => number,
    judge?: (ours: number, peer: number) => Target,
  ) {
    const [ours, ...values] = samples.map((series) => median(series.map(pick)));
    const row: Row = { measure: `${name}, ${size.toLocaleString("en")} cards`, unit, ours };
    if (values.length === 0) return [row];
    return values.map((value, place): Row => {
      const peer = { name: apps[place + 1].name, value };
      const isJudged = peer.name === "Excalidraw" && (size === LARGEST || name === "Open");
      return { ...row, peer, ...(isJudged && judge?.(ours, value)) };
    });
  }
  return [
    ...rows("Open", "ms CPU", ({ openCpu }) => openCpu, shareOf(2)),
    ...GESTURES.flatMap((gesture) => [
      ...rows(gesture.name, "ms CPU a frame", (sample) => sample[gesture.key].cpu, shareOf(gesture.share)),
      ...rows(
        gesture.name,
        "fps",
        (sample) => sample[gesture.key].fps,
        "fps" in gesture ? (fps) => atLeast(gesture.fps, fps) : undefined,
      ),
      ...rows(gesture.name, "ms a frame, 95th percentile", (sample) => sample[gesture.key].slowFrame),
    ]),
    ...rows(
      "JS heap",
      "MB",
      ({ heap }) => heap,
      (heap) => under(60, heap),
    ),
  ];
}

async function* alone(context: BrowserContext, app: App, desk: Desk): AsyncGenerator<Row> {
  const fps = (measure: string, { fps: ours }: { fps: number }, least: number): Row => ({
    measure,
    unit: "fps",
    ours,
    ...atLeast(least, ours),
  });
  const crowds = await measureCrowds(context, app, generateScene(LARGEST));
  yield* [
    fps("Select all and drag, 10,000 cards", crowds.dragAll, 50),
    fps("Drag a frame of 2,000 cards", crowds.dragFrame, 50),
    fps("Zoom out to fit-all and back, 10,000 cards", crowds.zoomAll, 55),
  ];
  for (const [size, limit] of [
    [1000, 30],
    [LARGEST, 60],
  ]) {
    const ours = await measureToolCall(context, app, desk, generateScene(size));
    yield {
      measure: `Tool call to painted card, ${size.toLocaleString("en")} cards`,
      unit: "ms",
      ours,
      ...under(limit, ours),
    };
  }
  const photos = await measurePhotos(context, app, desk);
  yield* [
    { measure: "Show 300 photos of 12 megapixels", unit: "s", ours: photos.shownSeconds },
    fps("Pan over the photos", photos.pan, 50),
    fps("Zoom into the photos", photos.zoom, 50),
    { measure: "Decoded thumbnails at their peak", unit: "MB", ours: photos.peakMegabytes },
  ];
}

function peerNamed(apps: App[], name: string): App {
  const app = apps.find((each) => each.name === name);
  if (!app) throw new Error(`BOARD_PEERS names "${name}". The peers are: ${apps.map((each) => each.name).join(", ")}.`);
  return app;
}

/** A case is a number of cards, or `alone` for what has no peer. */
export default async function* (cases = ["100", "1000", `${LARGEST}`, "alone"]): AsyncGenerator<Row> {
  const unknown = cases.find((part) => !/^([1-9]\d+|alone)$/.test(part));
  if (unknown) throw new Error(`There is no case "${unknown}". Give numbers of cards, from 10 up, or "alone".`);
  const peers = await servePeers();
  const desk = startDesk();
  const browser = await chromium.launch({
    ...launchOptions(),
    // Excalidraw would fetch its fonts from a CDN.
    args: [...(launchOptions().args ?? []), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  try {
    const context = await browser.newContext({ viewport: WINDOW });
    const ours = await onlythis(desk, context);
    const apps = [ours, ...PEERS.map((name) => peerNamed(peers.apps, name))];
    for (const part of cases)
      yield* part === "alone" ? alone(context, ours, desk) : await compare(context, apps, Number(part));
  } finally {
    await Promise.all([browser.close(), desk.close(), peers.close()]);
  }
}
