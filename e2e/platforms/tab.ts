import { expect } from "../harness/index.ts";
import type { Driver } from "./browsers.ts";

export const KEYS = { enter: "\uE006", shift: "\uE008", escape: "\uE00C", end: "\uE010", home: "\uE011" };

interface Box {
  x: number;
  y: number;
  height: number;
}

/** Runs in the page: the middle of the first such element, once it is at rest and a click there would reach it, or why not. */
async function locate(selector: string, text: string): Promise<Box | string> {
  const element = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text));
  const before = JSON.stringify(element?.getBoundingClientRect());
  await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
  const box = element?.getBoundingClientRect();
  if (!element || !box?.height) return "It is not there.";
  if (JSON.stringify(box) !== before || element.matches(":disabled")) return "It is moving, or disabled.";
  const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
  const top = document.elementFromPoint(x, y);
  return element.contains(top) ? { x, y, height: box.height } : `At ${x}, ${y} is ${top?.outerHTML.slice(0, 300)}`;
}

const [DOWN, UP] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
const moveTo = (x: number, y: number) => ({ type: "pointerMove", x, y });

/** The app in another browser, used with real keys and a real mouse. */
export class Tab {
  readonly driver: Driver;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  async run<Args extends unknown[], T>(script: (...args: Args) => T, ...args: Args): Promise<Awaited<T>> {
    const call = `Promise.resolve((${script})(...${JSON.stringify(args)}))`;
    return JSON.parse(await this.driver.evaluate(`${call}.then((value) => JSON.stringify(value ?? null))`));
  }

  async find(selector: string, text = ""): Promise<Box> {
    let box: Box | string = "";
    const look = async () => {
      box = await this.run(locate, selector, text);
      return box;
    };
    await expect.poll(look, { message: `${selector} with “${text}”`, intervals: [50] }).toEqual(expect.any(Object));
    return Object(box);
  }

  async hasFocus(selector: string): Promise<void> {
    const look = () => this.run((selector) => document.activeElement?.matches(selector), selector);
    await expect.poll(look, { message: `the focus in ${selector}`, intervals: [50] }).toBe(true);
  }

  async click(selector: string, text = ""): Promise<void> {
    const { x, y } = await this.find(selector, text);
    await this.#mouse(moveTo(x, y), DOWN, UP);
  }

  async dragDown(selector: string, distance: number): Promise<void> {
    const { x, y } = await this.find(selector);
    await this.#mouse(moveTo(x, y), DOWN, moveTo(x, y + distance / 2), moveTo(x, y + distance), UP);
  }

  async type(text: string, holding?: string): Promise<void> {
    const pressing = (value: string, meanwhile: object[] = []) => [
      { type: "keyDown", value },
      ...meanwhile,
      { type: "keyUp", value },
    ];
    const keys = [...text].flatMap((key) => pressing(key));
    await this.driver.perform([{ type: "key", id: "keys", actions: holding ? pressing(holding, keys) : keys }]);
  }

  #mouse(...actions: object[]): Promise<unknown> {
    return this.driver.perform([{ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }]);
  }
}
