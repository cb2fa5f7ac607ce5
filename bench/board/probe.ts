import { setTimeout as delay } from "node:timers/promises";
import type { CDPSession, Page } from "@playwright/test";
import { percentile } from "../timing.ts";

export interface FrameCost {
  /** Main-thread CPU a frame, in milliseconds. */
  cpu: number;
  fps: number;
  /** The 95th percentile of the time between frames, in milliseconds. */
  slowFrame: number;
}

/** The input of one frame. */
export type Input = { x: number; y: number } & ({ wheel: WheelEventInit } | { drag: true });

/** A slow app gets fewer frames rather than minutes. */
const LONGEST_GESTURE_MS = 4000;
const LONGEST_WAIT_MS = 60_000;
/** An app is at rest once two spells in a row take little CPU, and about the same. */
const REST = { spellMs: 250, mostCpu: 20, mostDifference: 3 };

/** Measures one tab. */
export class Probe {
  readonly page: Page;
  readonly #devtools: CDPSession;

  constructor(page: Page, devtools: CDPSession) {
    this.page = page;
    this.#devtools = devtools;
  }

  static async attach(page: Page): Promise<Probe> {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable");
    return new Probe(page, devtools);
  }

  async cpu(): Promise<number> {
    return (await this.#metric("ThreadTime")) * 1000;
  }

  async heapMegabytes(): Promise<number> {
    await this.#devtools.send("HeapProfiler.collectGarbage");
    return (await this.#metric("JSHeapUsedSize")) / 1e6;
  }

  /** Playwright's own waiting would put a large script into the page, and ask for every frame. */
  async until(expression: string): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    while (!(await this.#devtools.send("Runtime.evaluate", { expression: `!!(${expression})` })).result.value) {
      if (performance.now() > deadline) throw new Error(`${this.page.url()} never came to ${expression}.`);
      await delay(100);
    }
  }

  /**
   * Waits for rest, and gives the CPU that the tab took until then. Excalidraw asks for every frame even when nothing
   * happens, so rest is a steady low use, and what the last two spells had of that is not counted.
   */
  async settle(): Promise<number> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    let [now, last] = [await this.cpu(), Number.POSITIVE_INFINITY];
    while (performance.now() < deadline) {
      await delay(REST.spellMs);
      const spent = (await this.cpu()) - now;
      now += spent;
      if (spent < REST.mostCpu && Math.abs(spent - last) < REST.mostDifference) return now - 2 * Math.min(spent, last);
      last = spent;
    }
    throw new Error(`${this.page.url()} did not come to rest: it took ${last} ms of CPU in ${REST.spellMs} ms.`);
  }

  /**
   * Sends one input a frame from inside the page, since input over the protocol would itself set the pace. The CPU
   * includes what the app puts off until the gesture is over.
   */
  async play(inputs: Input[]): Promise<FrameCost> {
    const before = await this.cpu();
    const gaps = await this.page.evaluate(
      async ([script, longest]) => {
        const target = document.elementFromPoint(script[0].x, script[0].y);
        const layer = target?.closest("[role=application], .react-flow__pane") ?? target;
        const nextFrame = () => new Promise<number>((begin) => requestAnimationFrame(() => begin(performance.now())));
        const times = [await nextFrame()];
        for (const input of script) {
          const common = { bubbles: true, cancelable: true, view: window, clientX: input.x, clientY: input.y };
          if ("wheel" in input) layer?.dispatchEvent(new WheelEvent("wheel", { ...common, ...input.wheel }));
          else {
            const held = { ...common, buttons: 1, pointerId: 1, pointerType: "mouse", isPrimary: true };
            for (const type of ["pointermove", "mousemove"]) target?.dispatchEvent(new PointerEvent(type, held));
          }
          if (times.push(await nextFrame()) > 5 && performance.now() - times[0] > longest) break;
        }
        return times.slice(1).map((time, place) => time - times[place]);
      },
      [inputs, LONGEST_GESTURE_MS] as const,
    );
    const after = await this.settle();
    const fps = (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
    return { cpu: (after - before) / gaps.length, fps, slowFrame: percentile(gaps, 95) };
  }

  /** The press, the first steps and the release are real input; the frames between are measured. */
  async drag(x: number, y: number, frames: number): Promise<FrameCost> {
    const { mouse } = this.page;
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + 10, y + 6, { steps: 2 });
    await this.settle();
    const path = Array.from({ length: frames }, (_, n): Input => ({ x: x + 10 + 3 * n, y: y + 6 + n, drag: true }));
    const cost = await this.play(path);
    await mouse.move(x + 10 + 3 * frames, y + 6 + frames);
    await mouse.up();
    await this.settle();
    return cost;
  }

  async #metric(name: string): Promise<number> {
    const { metrics } = await this.#devtools.send("Performance.getMetrics");
    return metrics.find((metric) => metric.name === name)?.value ?? Number.NaN;
  }
}
