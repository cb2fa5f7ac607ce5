import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContext, Page } from "@playwright/test";
import type { Desk } from "../../e2e/harness/desk.ts";
import type { Viewport } from "../../src/model/wire/documents.ts";
import { servePeerPages } from "../peers.ts";
import { Probe } from "./probe.ts";
import { excalidrawElements, type Scene, WINDOW } from "./scenes.ts";

/** A board program, as far as the benchmark needs to know it. */
export interface App {
  name: string;
  /** The height of what it shows above the board. Its window is that much taller, so that all boards are one size. */
  top: number;
  /** Stores the scene, and gives a page of the same origin that costs nothing and the page that shows the scene. */
  prepare(scene: Scene, viewport: Viewport): Promise<{ blank: string; url: string }>;
  /** An expression that is true in the page once it shows the scene. */
  ready: string;
  /** Proof that a gesture did something. */
  state(page: Page, cardId: string): Promise<{ x: number; zoom: number; cardX: number }>;
  /** The wheel's `deltaY`, with Ctrl held, that goes from one zoom to another. */
  wheelFor(from: number, to: number): number;
}

export const BOARD_PATH = "bench.canvas";

/** Signs in, and folds the side panels away so that the board has the window, as its peers do. */
export async function onlythis(desk: Desk, context: BrowserContext): Promise<App> {
  desk.write(BOARD_PATH, "{}");
  const page = await context.newPage();
  await desk.open(page, BOARD_PATH);
  await page.getByRole("application").click();
  for (const keys of [";", "."]) await page.keyboard.press(`ControlOrMeta+${keys}`);
  await page.waitForFunction(() => document.querySelector("[role=application]")?.clientWidth === innerWidth);
  const top = (await page.getByRole("application").boundingBox())?.y ?? 0;
  await page.close();
  const { url } = await desk.start();
  return {
    name: "onlythis",
    top,
    async prepare(scene, viewport) {
      desk.write(BOARD_PATH, JSON.stringify(scene, null, "\t"));
      await desk.request("viewport.set", { path: BOARD_PATH, viewport });
      return { blank: `${url}/api/health`, url: `${url}/?doc=${BOARD_PATH}` };
    },
    ready: 'document.querySelector("canvas.board-layer:not([hidden])")',
    async state(shown, cardId) {
      const view = await shown.evaluate(() => {
        const { a, e } = new DOMMatrix(document.querySelector<HTMLElement>("div.board-layer")?.style.transform);
        return { x: e, zoom: a };
      });
      const { nodes }: Scene = JSON.parse(desk.read(BOARD_PATH));
      return { ...view, cardX: nodes.find(({ id }) => id === cardId)?.x ?? Number.NaN };
    },
    wheelFor: (from, to) => -100 * Math.log(to / from),
  };
}

/** Builds the peers' pages for production and serves them on loopback. */
export async function servePeers(): Promise<{ apps: App[]; close(): Promise<void> }> {
  const { origin, served, close } = await servePeerPages("board", ["excalidraw.html", "react-flow.html"]);

  const peer = (name: string, file: string, dataOf: (scene: Scene) => object, wheelFor: App["wheelFor"]): App => ({
    name,
    top: 0,
    async prepare(scene, viewport) {
      writeFileSync(join(served, "scene.json"), JSON.stringify(dataOf(scene)));
      writeFileSync(join(served, "blank.html"), "");
      return {
        blank: `${origin}blank.html`,
        url: `${origin}${file}?scene=scene.json&viewport=${JSON.stringify(viewport)}`,
      };
    },
    ready: "window.probe",
    state: (page, id) => page.evaluate(`({ ...probe(), cardX: probe().cardX(${JSON.stringify(id)}) })`),
    wheelFor,
  });
  const apps = [
    peer("Excalidraw", "excalidraw.html", excalidrawElements, (from, to) => 100 * (from - to)),
    peer(
      "React Flow",
      "react-flow.html",
      (scene) => scene,
      (from, to) => -500 * Math.log2(to / from),
    ),
  ];
  return { apps, close };
}

/** Opens the scene in a new tab, and gives the CPU that it took to come to rest. */
export async function openScene(context: BrowserContext, app: App, scene: Scene, viewport: Viewport) {
  const { blank, url } = await app.prepare(scene, viewport);
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  await page.setViewportSize({ ...WINDOW, height: WINDOW.height + app.top });
  await page.goto(blank);
  const probe = await Probe.attach(page);
  const before = await probe.cpu();
  await page.goto(url);
  await probe.until(app.ready);
  return { probe, openCpu: (await probe.settle()) - before };
}
