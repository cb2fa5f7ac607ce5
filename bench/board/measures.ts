import { linkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { BrowserContext } from "@playwright/test";
import type { Desk } from "../../e2e/harness/desk.ts";
import type { Card } from "../../src/model/board/types.ts";
import { median } from "../timing.ts";
import { type App, BOARD_PATH, openScene } from "./apps.ts";
import type { FrameCost, Input, Probe } from "./probe.ts";
import { generateScene, PITCH, type Scene, viewsOf, WINDOW } from "./scenes.ts";

const FRAMES = 90;
const MIDDLE = { x: WINDOW.width / 2, y: WINDOW.height / 2 };

/** Out and most of the way back, 14 pixels a frame: further than any picture that an app keeps beyond the window. */
const PAN = Array.from({ length: FRAMES }, (_, n): Input => {
  const way = n < FRAMES * 0.55 ? 1 : -1;
  return { ...MIDDLE, wheel: { deltaX: 12 * way, deltaY: 7 * way } };
});

/** From `near` out to `far` at an even rate, and half of the way back in. */
function zoomSweep(app: App, near: number, far: number): Input[] {
  const zoomAt = (n: number) => far * (near / far) ** Math.abs(1 - (1.5 * n) / FRAMES);
  const wheelAt = (n: number) => ({ ctrlKey: true, deltaY: app.wheelFor(zoomAt(n), zoomAt(n + 1)) });
  return Array.from({ length: FRAMES }, (_, n) => ({ ...MIDDLE, wheel: wheelAt(n) }));
}

/** A gesture that an app ignored would look fast, so each must be seen to have changed what it should. */
function checking(app: App, probe: Probe, cardId: string) {
  return async (what: "x" | "zoom" | "cardX", gesture: () => Promise<FrameCost>): Promise<FrameCost> => {
    const before = await app.state(probe.page, cardId);
    const cost = await gesture();
    for (let tries = 0; (await app.state(probe.page, cardId))[what] === before[what]; tries++) {
      if (tries === 20) throw new Error(`${app.name} did not change its ${what}.`);
      await delay(250);
    }
    return cost;
  };
}

/** What all three apps can do. */
export async function measureCommon(context: BrowserContext, app: App, scene: Scene) {
  const { near, far, card } = viewsOf(scene);
  const { probe, openCpu } = await openScene(context, app, scene, near);
  const check = checking(app, probe, card.id);
  const heap = await probe.heapMegabytes();
  const drag = await check("cardX", () => probe.drag(MIDDLE.x, app.top + MIDDLE.y, FRAMES));
  await probe.page.keyboard.press("Escape");
  const panNear = await check("x", () => probe.play(PAN));
  // A tenth is as far out as Excalidraw's wheel goes.
  const zoom = await check("zoom", () => probe.play(zoomSweep(app, 1, 0.1)));
  await probe.page.close();

  const { probe: afar } = await openScene(context, app, scene, far);
  const panFar = await checking(app, afar, card.id)("x", () => afar.play(PAN));
  await afar.page.close();
  return { openCpu, heap, drag, panNear, zoom, panFar };
}

/** Select all and drag, drag a frame around 2,000 cards, and zoom all the way out. */
export async function measureCrowds(context: BrowserContext, app: App, scene: Scene) {
  const { far, near, card } = viewsOf(scene);
  const frame: Card = {
    id: "frame",
    type: "group",
    label: "Frame",
    x: -30,
    y: -30,
    width: 50 * PITCH.x,
    height: 40 * PITCH.y,
  };
  const { probe } = await openScene(context, app, { ...scene, nodes: [frame, ...scene.nodes] }, far);
  const label = [far.x + frame.x * far.zoom + 12, app.top + far.y + frame.y * far.zoom - 12] as const;
  const dragFrame = await checking(app, probe, "c0")("cardX", () => probe.drag(...label, FRAMES));
  await probe.page.close();

  // Afresh, since a frame that is dropped on other cards goes to free ground, and the view follows it.
  const { probe: all } = await openScene(context, app, scene, far);
  await all.page.keyboard.press("ControlOrMeta+a");
  await all.settle();
  const dragAll = await checking(app, all, card.id)("cardX", () => all.drag(MIDDLE.x, app.top + MIDDLE.y, FRAMES));
  await all.page.close();

  const { probe: close } = await openScene(context, app, scene, near);
  const zoomAll = await checking(app, close, card.id)("zoom", () => close.play(zoomSweep(app, 1, far.zoom)));
  await close.page.close();
  return { dragFrame, dragAll, zoomAll };
}

/** Milliseconds from an MCP client's call until the frame that shows its card has been painted. */
export async function measureToolCall(context: BrowserContext, app: App, desk: Desk, scene: Scene): Promise<number> {
  const { near, card } = viewsOf(scene);
  const { probe } = await openScene(context, app, scene, near);
  const agent = await desk.mcp();
  const samples: number[] = [];
  for (let n = 0; n < 25; n++) {
    const id = `new${n}`;
    const watch = await probe.page.evaluateHandle((selector) => {
      const paintedAt = new Promise<number>((painted) => {
        const look = () => {
          if (!document.querySelector(selector)) return;
          observer.disconnect();
          // The card enters the DOM during a frame's callbacks, so the next task comes after that frame's paint.
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => painted(performance.timeOrigin + performance.now());
          port2.postMessage(null);
        };
        const observer = new MutationObserver(look);
        observer.observe(document.body, { childList: true, subtree: true });
      });
      return { paintedAt };
    }, `[data-card-id="${id}"]`);
    await delay(150);
    const calledAt = performance.timeOrigin + performance.now();
    const add = { op: "add", id, text: card.text, x: card.x + 8 * n, y: card.y + 8 * n };
    const { text, isError } = await agent.call("canvas_edit", { board: BOARD_PATH, ops: [add] });
    if (isError) throw new Error(text);
    samples.push((await watch.evaluate(({ paintedAt }) => paintedAt)) - calledAt);
  }
  await probe.page.close();
  return median(samples);
}

declare global {
  interface Window {
    bitmaps: { decoded: number; peak: number };
  }
}

/** Keeps count, in `window.bitmaps`, of the decoded pictures that a page holds. */
function countBitmaps(): void {
  const counts = { decoded: 0, bytes: 0, peak: 0 };
  const create = window.createImageBitmap.bind(window) as (...args: unknown[]) => Promise<ImageBitmap>;
  const { close } = ImageBitmap.prototype;
  ImageBitmap.prototype.close = function () {
    counts.bytes -= this.width * this.height * 4;
    close.call(this);
  };
  function count(bitmap: ImageBitmap): ImageBitmap {
    counts.bytes += bitmap.width * bitmap.height * 4;
    counts.peak = Math.max(counts.peak, counts.bytes);
    return bitmap;
  }
  // Pictures that a worker decodes arrive over a channel.
  class CountingChannel extends MessageChannel {
    constructor() {
      super();
      this.port1.addEventListener(
        "message",
        ({ data }) => data instanceof ImageBitmap && count(data) && counts.decoded++,
      );
    }
  }
  const createImageBitmap = (...args: unknown[]) => create(...args).then(count);
  Object.assign(window, { bitmaps: counts, createImageBitmap, MessageChannel: CountingChannel });
}

/** 300 JPEGs of 12 megapixels. They are links to one file, which the browser cannot know. */
export async function measurePhotos(context: BrowserContext, app: App, desk: Desk) {
  const count = 300;
  const studio = await context.newPage();
  const jpeg = await studio.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 4000, height: 3000 });
    const paint = canvas.getContext("2d") as CanvasRenderingContext2D;
    for (let n = 0; n < 40_000; n++) {
      paint.fillStyle = `hsl(${(n % 200) + n / 400} 60% ${30 + ((n * 37) % 45)}%)`;
      paint.fillRect((n % 200) * 20, Math.floor(n / 200) * 15, 20, 15);
    }
    return canvas.toDataURL("image/jpeg", 0.85).split(",")[1];
  });
  await studio.close();
  const first = desk.write("photos/0.jpg", Buffer.from(jpeg, "base64"));
  for (let n = 1; n < count; n++) linkSync(first, join(desk.project, `photos/${n}.jpg`));

  const scene = generateScene(count, (n) => ({ type: "file", file: `photos/${n}.jpg` }));
  await context.addInitScript(countBitmaps);
  const startedAt = performance.now();
  const { far, card } = viewsOf(scene);
  const { probe } = await openScene(context, app, scene, far);
  await probe.page.waitForFunction((all) => window.bitmaps.decoded >= all, count, { polling: 100 });
  const shownSeconds = (performance.now() - startedAt) / 1000;
  await probe.settle();
  const check = checking(app, probe, card.id);
  const pan = await check("x", () => probe.play(PAN));
  const zoom = await check("zoom", () => probe.play(zoomSweep(app, far.zoom, 1)));
  const peakMegabytes = (await probe.page.evaluate(() => window.bitmaps.peak)) / 1e6;
  await probe.page.close();
  return { shownSeconds, pan, zoom, peakMegabytes };
}
