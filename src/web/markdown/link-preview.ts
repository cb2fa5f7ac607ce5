import { isSource } from "../../model/board/card.ts";
import { linesOf, passageOfLines } from "../../model/board/code.ts";
import { fileName } from "../../model/document.ts";
import { causeOf, toFailure } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Spelling } from "../../model/wire/files.ts";
import { IS_EMBEDDED, resolveTarget, transport } from "../connection/transport.ts";
import { lookOf } from "../kinds.ts";
import { element, untilAborted } from "./dom.ts";
import { kindOfAddress, type RenderContext, splitAddress } from "./links.ts";
import { reflowAsPage, renderEmbed, renderMarkdown } from "./render.ts";

type Subject = { address: string; as: Spelling } | { note: string };

const GAP = 6;
/** Time for the mouse to cross from the link to its preview. */
const CLOSE_AFTER_MS = 250;

let current: AbortController | undefined;

const LONGEST_QUOTED = 4000;

const asSource = (text: string) => element("pre", {}, text.slice(0, LONGEST_QUOTED));

async function quote(box: HTMLElement, pointer: Pointer, signal: AbortSignal): Promise<void> {
  const context = { from: pointer.path, signal };
  if (pointer.kind === "whole")
    return renderEmbed(
      box,
      { address: `./${encodeURIComponent(fileName(pointer.path))}`, as: "url", label: "" },
      context,
    );
  const words = await transport.request("pointer.words", { pointer });
  // A part of a board has no words of its own, so it shows as an agent would get it.
  if (words === "") return box.append(asSource((await transport.request("pointer.preview", { pointer })).text));
  if (!lookOf(pointer.path).isMarkdown) return box.append(asSource(words));
  reflowAsPage(box, context);
  renderMarkdown(box, words.slice(0, LONGEST_QUOTED), context);
}

async function previewLink(box: HTMLElement, address: string, as: Spelling, context: RenderContext): Promise<void> {
  const { target, subpath } = splitAddress(address, as);
  const isFile = kindOfAddress(address, as) === "file";
  const lines = isFile && target !== "" && isSource(target) ? linesOf(subpath) : undefined;
  const file = lines && (await resolveTarget(context.from, target, as));
  const passage = lines && file?.state === "ready" && passageOfLines(file.path, lines);
  if (isFile && !passage) return renderEmbed(box, { address, as, label: "" }, context);
  // A view in a chat may read only what its board shows.
  if (IS_EMBEDDED) return;
  const pointer = passage || (await transport.request("pointer.parse", { text: address }))[0];
  if (pointer) await quote(box, pointer, context.signal);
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
  else
    previewLink(box, subject.address, subject.as, { from, signal }).catch((error) =>
      box.append(causeOf(toFailure(error))),
    );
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
