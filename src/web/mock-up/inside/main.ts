/** The first script in a mock-up's frame. It tells the app where elements are; the app draws and decides. */
import type { Box } from "../../../model/board/geometry.ts";
import { PLAIN_COLOUR } from "../marks.ts";
import type { Orders, Report } from "../protocol.ts";
import { boxOf, claim, claimAll, elementAt, elementBeside, elementOf, foundOf, scrollAt } from "./elements.ts";
import { catchNavigation, removeSideDoors } from "./guards.ts";
import { askForImages } from "./images.ts";
import { pictureOf } from "./picture.ts";
import { lendDialogs, lendHistory, lendStorage } from "./stand-ins.ts";

const { port1: port, port2 } = new MessageChannel();
const tell = (report: Report) => port.postMessage(report);

let watched: number[] = [];
let lastBoxes = "";
let isDue = false;

function tellBoxes(): void {
  isDue = false;
  const boxes = watched.flatMap((handle): [number, Box][] => {
    const element = elementOf(handle);
    const box = element && boxOf(element);
    return box ? [[handle, box]] : [];
  });
  const printed = JSON.stringify(boxes);
  if (printed !== lastBoxes) tell({ type: "boxes", boxes });
  lastBoxes = printed;
}

function tellBoxesSoon(): void {
  if (isDue || watched.length === 0) return;
  isDue = true;
  requestAnimationFrame(tellBoxes);
}

/** That shows behind everything, if it is plain. */
const pageColour = () =>
  [document.documentElement, document.body]
    .map((element) => (element ? getComputedStyle(element).backgroundColor : ""))
    .find((colour) => PLAIN_COLOUR.test(colour));

const orders: Orders = {
  at: (point) => foundOf(elementAt(point)),
  beside(handle, step) {
    const element = elementOf(handle);
    const next = element && elementBeside(element, step);
    if (step !== "parent") next?.scrollIntoView({ block: "nearest", behavior: "instant" });
    return foundOf(next);
  },
  find(handle, scrollsToIt) {
    if (scrollsToIt) elementOf(handle)?.scrollIntoView({ block: "nearest", behavior: "instant" });
    return foundOf(elementOf(handle));
  },
  watch(handles) {
    watched = handles;
    tellBoxes();
  },
  scroll: scrollAt,
  scrollTo: ({ x, y }) => scrollTo({ left: x, top: y, behavior: "instant" }),
  giveImage: askForImages(tell),
  async picture(handle) {
    const element = elementOf(handle);
    return element && pictureOf(element).catch(() => undefined);
  },
};

port.onmessage = async ({ data: { id, name, args } }: MessageEvent<{ id: number; name: keyof Orders; args: [] }>) =>
  tell({ type: "answer", id, value: await (orders[name] as () => unknown)(...args) });

catchNavigation(tell);
removeSideDoors(tell);
lendStorage();
lendHistory();
lendDialogs(tell);

document.currentScript?.remove();
claimAll(document);
// The parser lets observers run before each script.
new MutationObserver((changes) => {
  if (document.readyState !== "complete")
    for (const { addedNodes } of changes) for (const node of addedNodes) if (node instanceof Element) claim(node);
  tellBoxesSoon();
}).observe(document, { childList: true, subtree: true, attributes: true, characterData: true });

for (const name of ["scroll", "resize", "load", "transitionend", "animationend", "toggle"])
  addEventListener(name, tellBoxesSoon, true);
document.addEventListener("load", tellBoxesSoon, true);
document.fonts.addEventListener("loadingdone", tellBoxesSoon);
addEventListener("scroll", () => tell({ type: "scrolled", x: scrollX, y: scrollY }));
addEventListener("DOMContentLoaded", () => {
  claimAll(document);
  tell({ type: "loaded", colour: pageColour() });
});

parent.parent.postMessage("hello", "*", [port2]);
