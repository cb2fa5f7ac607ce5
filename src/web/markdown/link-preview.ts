import { toFailure } from "../../model/errors.ts";
import type { Spelling } from "../../model/wire/files.ts";
import { transport } from "../connection/transport.ts";
import { element, untilAborted } from "./dom.ts";
import { kindOfAddress, type RenderContext } from "./links.ts";
import { renderEmbed, renderMarkdown } from "./render.ts";

type Subject = { address: string; as: Spelling } | { note: string };

const GAP = 6;
/** Time for the mouse to cross from the link to its preview. */
const CLOSE_AFTER_MS = 250;

let current: AbortController | undefined;

async function quotePointer(box: HTMLElement, link: string): Promise<void> {
  const [pointer] = await transport.request("pointer.parse", { text: link });
  const text = pointer ? (await transport.request("pointer.preview", { pointer })).text : link;
  box.append(element("pre", {}, text.slice(0, 4000)));
}

/** Below the link, or above it where there is more room. */
function place(box: HTMLElement, link: HTMLElement): void {
  const { left, top, bottom } = link.getBoundingClientRect();
  const below = innerHeight - bottom;
  const isBelow = below > 340 || below > top;
  box.style.setProperty("--left", `${left}px`);
  box.style.setProperty("--room", `${(isBelow ? below : top) - 2 * GAP}px`);
  if (isBelow) box.style.top = `${bottom + GAP}px`;
  else box.style.bottom = `${innerHeight - top + GAP}px`;
}

/** Shows what a link leads to, until the mouse leaves both, or the person goes on with something else. */
export function showPreview(link: HTMLElement, subject: Subject, { from, signal: hostSignal }: RenderContext): void {
  current?.abort();
  const shown = new AbortController();
  current = shown;
  const signal = AbortSignal.any([shown.signal, hostSignal]);
  const box = element("div", { className: "md md-preview floating", role: "tooltip" });
  if ("note" in subject) renderMarkdown(box, subject.note, { from, signal });
  else if (kindOfAddress(subject.address, subject.as) === "file")
    renderEmbed(box, { ...subject, label: "" }, { from, signal });
  else quotePointer(box, subject.address).catch((error) => box.append(toFailure(error).message));
  place(box, link);
  document.body.append(box);
  untilAborted(signal, () => box.remove());

  let timer: ReturnType<typeof setTimeout> | undefined;
  const options = { signal, capture: true, passive: true };
  const isIn = (part: Element, { target }: Event) => target instanceof Node && part.contains(target);
  function follow(event: Event): void {
    if (isIn(box, event) || isIn(link, event)) timer = void clearTimeout(timer);
    else timer ??= setTimeout(() => shown.abort(), CLOSE_AFTER_MS);
  }
  window.addEventListener("mousemove", follow, options);
  for (const name of ["mousedown", "wheel", "keydown"])
    window.addEventListener(name, (event) => isIn(box, event) || shown.abort(), options);
}
