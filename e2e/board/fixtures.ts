import { existsSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import type { Card, Edge } from "../../src/model/board/types.ts";
import type { Viewport } from "../../src/model/wire/documents.ts";
import { test as base, type Desk, expect } from "../harness/index.ts";

export { expect };

export const PATH = "board.canvas";

/** A place in the pane. At the viewport that tests start from, it is the same place on the board. */
export type Spot = [x: number, y: number];

export const card = (id: string, x: number, y: number, more: Partial<Card> = {}): Card => ({
  id,
  type: "text",
  ...(more.type ? {} : { text: `Card ${id}` }),
  x,
  y,
  width: 160,
  height: 80,
  ...more,
});

export const frame = (id: string, x: number, y: number, width: number, height: number): Card =>
  card(id, x, y, { type: "group", label: `Frame ${id}`, width, height });

export const edge = (fromNode: string, toNode: string, more: Partial<Edge> = {}): Edge => ({
  id: `${fromNode}-${toNode}`,
  fromNode,
  fromSide: "right",
  toNode,
  toSide: "left",
  ...more,
});

/** A PNG of one colour. */
export function png(width: number, height: number, [red, green, blue]: number[]): Buffer {
  const chunk = (type: string, data: Buffer) => {
    const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
    return framed;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const row = Buffer.concat([Buffer.alloc(1), Buffer.alloc(width * 3, Buffer.from([red, green, blue]))]);
  const pixels = deflateSync(Buffer.concat(Array(height).fill(row)));
  const signature = Buffer.from("89504e470d0a1a0a", "hex");
  return Buffer.concat([signature, chunk("IHDR", header), chunk("IDAT", pixels), chunk("IEND", Buffer.alloc(0))]);
}

/** Drives the board in one tab with real input, and reads what reaches the disk. */
export class BoardTab {
  readonly page: Page;
  readonly desk: Desk;
  readonly surface: Locator;
  readonly selectionBar: Locator;
  path = PATH;
  #origin = { x: 0, y: 0 };

  constructor(page: Page, desk: Desk) {
    this.page = page;
    this.desk = desk;
    this.surface = page.getByRole("application");
    this.selectionBar = page.getByRole("toolbar", { name: "Selection" });
  }

  async start(cards: Card[], edges: Edge[] = [], viewport: Viewport = { x: 0, y: 0, zoom: 1 }): Promise<void> {
    this.desk.write(this.path, JSON.stringify({ nodes: cards, edges }, null, "\t"));
    await this.desk.request("viewport.set", { path: this.path, viewport });
    await this.open();
  }

  async open(path = this.path): Promise<void> {
    this.path = path;
    await this.page.emulateMedia({ reducedMotion: "reduce" });
    await this.desk.open(this.page, path);
    await this.shown();
  }

  async shown(): Promise<void> {
    await expect(this.surface.locator("> canvas").first()).toBeVisible();
    this.#origin = (await this.surface.boundingBox()) ?? this.#origin;
  }

  card(id: string): Locator {
    return this.page.locator(`[data-card-id="${id}"]`);
  }

  /** Of the cards that are in the DOM, those with this attribute. */
  idsWith(attribute: string): Promise<string[]> {
    const cards = this.page.locator(`[data-card-id][${attribute}]`);
    return cards.evaluateAll((all) => all.map((each) => each.getAttribute("data-card-id") ?? "").sort());
  }

  async expectSelected(...ids: string[]): Promise<void> {
    await expect.poll(() => this.idsWith("data-selected")).toEqual(ids);
  }

  saved(): { nodes: Card[]; edges: Edge[] } {
    const text = existsSync(join(this.desk.project, this.path)) ? this.desk.read(this.path) : "{}";
    return { nodes: [], edges: [], ...JSON.parse(text) };
  }

  /** Waits until the file's cards have these fields. */
  async expectSaved(cards: Record<string, Partial<Card>>): Promise<void> {
    await expect.poll(() => Object.fromEntries(this.saved().nodes.map((each) => [each.id, each]))).toMatchObject(cards);
  }

  onPage([x, y]: Spot): Spot {
    return [this.#origin.x + x, this.#origin.y + y];
  }

  hover(spot: Spot): Promise<void> {
    return this.page.mouse.move(...this.onPage(spot));
  }

  click(spot: Spot, button: "left" | "right" = "left"): Promise<void> {
    return this.page.mouse.click(...this.onPage(spot), { button });
  }

  doubleClick(spot: Spot): Promise<void> {
    return this.page.mouse.dblclick(...this.onPage(spot));
  }

  /** `beforeDrop` runs with the button still down. */
  async drag(
    from: Spot,
    to: Spot,
    { button, beforeDrop }: { button?: "middle"; beforeDrop?(): Promise<unknown> } = {},
  ) {
    await this.hover(from);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(...this.onPage(to), { steps: 4 });
    await beforeDrop?.();
    await this.page.mouse.up({ button });
  }

  /** Drags the handle named as in `connect right`, once it shows. */
  async dragHandle(id: string, name: string, to: Spot): Promise<void> {
    await this.page.locator(`[data-for="${id}"][data-handle="${name}"]`).hover();
    await this.page.mouse.down();
    await this.page.mouse.move(...this.onPage(to), { steps: 4 });
    await this.page.mouse.up();
  }

  async holding(key: string, act: () => Promise<unknown>): Promise<void> {
    await this.page.keyboard.down(key);
    await act();
    await this.page.keyboard.up(key);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Waits for the page editor to take over the card that is being written. */
  async type(text: string): Promise<void> {
    await expect(this.surface.locator(".cm-content")).toBeFocused();
    await this.page.keyboard.type(text);
  }

  viewport(): Promise<Viewport> {
    return this.surface.locator("> div.board-layer").evaluate((layer) => {
      const { a, e, f } = new DOMMatrix(layer.style.transform);
      return { x: e, y: f, zoom: a };
    });
  }

  /** Red, green and blue of the board's canvas at each spot, once the next frame is painted. */
  paintAtAll(spots: Spot[]): Promise<number[][]> {
    const canvas = this.surface.locator("> canvas").first();
    return canvas.evaluate(
      async (element: HTMLCanvasElement, places) => {
        await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
        const box = element.getBoundingClientRect();
        const scale = element.width / box.width;
        const read = ([x, y]: number[]) =>
          element.getContext("2d")?.getImageData((x - box.x) * scale, (y - box.y) * scale, 1, 1);
        return places.map((place) => [...(read(place)?.data ?? [])].slice(0, 3));
      },
      spots.map((spot) => this.onPage(spot)),
    );
  }

  async paintAt(spot: Spot): Promise<number[]> {
    return (await this.paintAtAll([spot]))[0];
  }
}

/** Any error that a page throws fails its test. */
export const test = base.extend<{ board: BoardTab }>({
  board: async ({ page, desk }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(new BoardTab(page, desk));
    expect(errors).toEqual([]);
  },
});
