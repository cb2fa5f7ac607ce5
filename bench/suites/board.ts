import { type BrowserContext, chromium } from "@playwright/test";
import { type Desk, startDesk } from "../../e2e/harness/desk.ts";
import { launchOptions } from "../../scripts/chromium.ts";
import { type App, onlythis, servePeers } from "../board/apps.ts";
import { measureCommon, measureCrowds, measurePhotos, measureToolCall } from "../board/measures.ts";
import { generateScene, WINDOW } from "../board/scenes.ts";
import type { Row } from "../row.ts";
import { median } from "../timing.ts";

const LARGEST = 10_000;
/** For a quicker run: `BOARD_SIZES=10000 BOARD_ROUNDS=1`. */
const SIZES = (process.env.BOARD_SIZES ?? `100,1000,${LARGEST}`).split(",").map(Number);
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
      // The last is plain React Flow, which needs minutes for one round of the largest board.
      if (round > 0 && size === LARGEST && app === apps.at(-1)) continue;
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
    return values.map(
      (value, place): Row => ({
        measure: `${name}, ${size.toLocaleString("en")} cards`,
        unit,
        ours,
        peer: { name: apps[place + 1].name, value },
        ...(size === LARGEST && place === 0 ? judge?.(ours, value) : {}),
      }),
    );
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

async function alone(context: BrowserContext, app: App, desk: Desk): Promise<Row[]> {
  const fps = (measure: string, { fps: ours }: { fps: number }, least: number): Row => ({
    measure,
    unit: "fps",
    ours,
    ...atLeast(least, ours),
  });
  const crowds = await measureCrowds(context, app, generateScene(LARGEST));
  const rows = [
    fps("Select all and drag, 10,000 cards", crowds.dragAll, 50),
    fps("Drag a frame of 2,000 cards", crowds.dragFrame, 50),
    fps("Zoom out to fit-all and back, 10,000 cards", crowds.zoomAll, 55),
  ];
  for (const [size, limit] of [
    [1000, 30],
    [LARGEST, 60],
  ]) {
    const ours = await measureToolCall(context, app, desk, generateScene(size));
    rows.push({
      measure: `Tool call to painted card, ${size.toLocaleString("en")} cards`,
      unit: "ms",
      ours,
      ...under(limit, ours),
    });
  }
  const photos = await measurePhotos(context, app, desk);
  return [
    ...rows,
    { measure: "Show 300 photos of 12 megapixels", unit: "s", ours: photos.shownSeconds },
    fps("Pan over the photos", photos.pan, 50),
    fps("Zoom into the photos", photos.zoom, 50),
    { measure: "Decoded thumbnails at their peak", unit: "MB", ours: photos.peakMegabytes },
  ];
}

export default async function (): Promise<Row[]> {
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
    const rows: Row[] = [];
    for (const size of SIZES) rows.push(...(await compare(context, [ours, ...peers.apps], size)));
    return [...rows, ...(await alone(context, ours, desk))];
  } finally {
    await Promise.all([browser.close(), desk.close(), peers.close()]);
  }
}
