import { type MediaKind, mediaKindOf } from "../../model/board/card.ts";
import { fileName } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import { decodeUrlPart, splitImageLabel, toggleTask, wikilinkLabel } from "../../model/markdown/syntax.ts";
import type { Reference, Spelling } from "../../model/wire/files.ts";
import { IS_EMBEDDED } from "../connection/transport.ts";
import { lookOf } from "../kinds.ts";
import {
  acceptHost,
  gateWords,
  hostOf,
  isAnimation,
  isHostAccepted,
  isNewlyAccepted,
  watchHosts,
} from "../media/hosts.ts";
import { keepingPlayers } from "../media/players.ts";
import { grantFile, watchReference } from "../media/references.ts";
import { openDocument } from "../navigation.ts";
import { showFailure } from "../ui/toast.ts";
import { activatePlace } from "./code-places.ts";
import { element, successiveSignals, untilAborted } from "./dom.ts";
import { AUTHORED, type HtmlOptions, markdownToHtml } from "./html.ts";
import { activateLink, kindOfAddress, type RenderContext, spellingOf, splitAddress } from "./links.ts";
import { highlightCodeIn, onDemand, renderDiagram, renderMaths, withEmoji } from "./on-demand.ts";
import { followReflow } from "./reflow.ts";
import "./markdown.css";

const withSanitiser = onDemand(() => import("./sanitise.ts"));

/** The one Markdown renderer. Text shows at once; what needs a file or a library follows when that arrives. */
export function renderMarkdown(
  host: HTMLElement,
  text: string,
  context: RenderContext,
  options: HtmlOptions & { onDrawn?(): void } = {},
): void {
  host.classList.add("md");
  const html = markdownToHtml(text, options);
  function draw(content: Node): void {
    if (context.signal.aborted) return;
    keepingPlayers(host, () => {
      host.replaceChildren(content);
      fillPlaces(host, text, context);
    });
    options.onDrawn?.();
  }
  if (html.includes(AUTHORED))
    withSanitiser(
      ({ sanitise }) => draw(sanitise(html)),
      () => draw(element("pre", {}, text)),
    );
  else draw(Object.assign(element("template"), { innerHTML: html }).content);
}

function fillPlaces(host: HTMLElement, text: string, context: RenderContext): void {
  // All are found before any is filled, since filling adds content that belongs to other documents.
  const places = host.querySelectorAll<HTMLElement>("[data-link], [data-embed], [data-maths], [data-language], input");
  for (const code of host.querySelectorAll<HTMLElement>("code:not(pre *, a *)"))
    activatePlace(code, context.from, context.signal);
  for (const code of host.querySelectorAll("[data-emoji]"))
    withEmoji(({ emojiFor }) => code.replaceWith(emojiFor(code.textContent) ?? code.textContent));
  for (const place of places) {
    const { link, embed, label = "", maths, language, line } = place.dataset;
    const source = place.textContent;
    if (place instanceof HTMLAnchorElement) activateLink(place, link ?? "", spellingOf(place), context);
    else if (embed !== undefined) renderEmbed(place, { address: embed, as: spellingOf(place), label }, context);
    else if (maths) renderMaths(place, source, maths === "display");
    else if (language === "mermaid") renderDiagram(place.parentElement ?? place, source);
    else if (language) highlightCodeIn(place, language);
    else if (place instanceof HTMLInputElement) {
      place.disabled = !context.onToggleTask;
      place.onchange = () => context.onToggleTask?.(toggleTask(text, Number(line)), Number(line));
    }
  }
}

/** `![label](address)` or `![[address|label]]`. */
export interface Embed {
  address: string;
  as: Spelling;
  label: string;
}

/** Deeper than this an embed is a link, or a few pages that embed each other many times would hang the tab. */
const DEEPEST = 2;

const notice = (text: string) => element("span", { className: "media-notice" }, text);

function question(label: string, hint: string, answer: () => void): HTMLElement {
  const button = element("button", { type: "button", className: "media-notice", title: hint }, label);
  button.onclick = (event) => {
    // The image may be inside a link, and this click is not for that.
    event.preventDefault();
    event.stopPropagation();
    answer();
  };
  return button;
}

const openInBrowser = (name: string, path: string) => question("Open in browser", name, () => openDocument(path));

/** For a host that this tab's own policy does not name. */
function fromOtherDocument(url: string, kind: MediaKind, alt: string, onError: () => void): HTMLElement {
  if (kind === "image" && !isAnimation(url)) {
    const canvas = element("canvas", { className: "md-copied", role: "img", ariaLabel: alt });
    import("../media/load-picture.ts").then(({ drawPicture }) => drawPicture(canvas, url)).catch(onError);
    return canvas;
  }
  const frame = element("iframe", { className: "md-copied", title: alt || url });
  import("../media/framed.ts").then(({ playInFrame }) => playInFrame(frame, { url, kind, onError }), onError);
  return frame;
}

function media(url: string, kind: MediaKind, label: string): HTMLElement {
  const { alt, width } = splitImageLabel(label);
  const fail = () => shown.replaceWith(notice(`${alt || "This file"} could not be shown.`));
  const shown: HTMLElement = isNewlyAccepted(url)
    ? fromOtherDocument(url, kind, alt, fail)
    : kind === "image"
      ? element("img", { alt, referrerPolicy: "no-referrer", draggable: false, src: url })
      : element(kind, { controls: true, preload: "metadata", src: url });
  if (kind === "audio") return shown;
  if (width) shown.style.setProperty("--width", `${width}px`);
  shown.onerror = fail;
  return shown;
}

/** It bears the image's name, so that a row of badges can be read without loading any. */
function gate(url: string, name: string): HTMLElement {
  const words = gateWords(url);
  const button = question(words.label, words.hint, () => acceptHost(url));
  button.classList.toggle("md-gate", name !== "");
  if (name) button.prepend(element("span", { className: "md-gate-name" }, name), " ");
  return button;
}

function renderRemote(host: HTMLElement, url: string, label: string, signal: AbortSignal): void {
  let shown: boolean | undefined;
  function show(): void {
    if (shown === isHostAccepted(url)) return;
    shown = isHostAccepted(url);
    const file = decodeUrlPart(fileName(new URL(url).pathname));
    host.replaceChildren(
      shown ? media(url, mediaKindOf(file) ?? "image", label) : gate(url, splitImageLabel(label).alt || file),
    );
  }
  untilAborted(signal, watchHosts(show));
  show();
}

function localContent(reference: Reference, { address, as, label }: Embed, context: RenderContext): HTMLElement {
  if (reference.state === "refused") return notice(reference.message);
  const { path } = reference;
  if (reference.state === "missing") return notice(`${fileName(path)} is missing`);
  if (IS_EMBEDDED && reference.state === "needs-grant") return openInBrowser(path, context.from);
  if (reference.state === "needs-grant")
    return question(`Show ${path}`, "This file is outside the project.", () => grantFile(path).catch(showFailure));
  // The type would do for all, but that of `.ts` is a video's.
  const kind = reference.mime.startsWith("image/") ? "image" : mediaKindOf(path);
  if (!kind) return embeddedDocument(path, { address, as, label }, context);
  return IS_EMBEDDED && kind !== "image" ? openInBrowser(path, path) : media(reference.url, kind, label);
}

function embeddedDocument(path: string, { address, as }: Embed, context: RenderContext): HTMLElement {
  const { subpath } = splitAddress(address, as);
  const link = element("a", {}, wikilinkLabel({ target: documentName(path), subpath }));
  activateLink(link, address, as, context);
  const { within = [], signal } = context;
  const place = path + (subpath ?? "");
  if (!lookOf(path).isMarkdown || within.length >= DEEPEST || within.includes(place)) return link;
  link.classList.add("md-embed-title");
  const body = element("div");
  renderExcerpt(body, subpath, { from: path, signal, within: [...within, place] });
  return element("div", { className: "md-embed" }, link, body);
}

/** Fills `host` with an image, a player or part of a page, and keeps it up to date. */
export function renderEmbed(host: HTMLElement, embed: Embed, context: RenderContext): void {
  const { address, as, label } = embed;
  const url = address.startsWith("//") ? `https:${address}` : address;
  const { target } = splitAddress(address, as);
  const isRemote = as === "url" && hostOf(url) !== undefined;
  if (isRemote && IS_EMBEDDED) host.replaceChildren(openInBrowser(url, context.from));
  else if (isRemote) renderRemote(host, url, label, context.signal);
  else if (as === "url" && /^data:image\//i.test(url)) host.replaceChildren(media(url, "image", label));
  else if (kindOfAddress(address, as) !== "file" || address === "")
    host.replaceChildren(notice(label || address || "No address"));
  else if (target === "") host.replaceChildren(embeddedDocument(context.from, embed, context));
  else {
    const nextSignal = successiveSignals(context.signal);
    let shownPage: string | undefined;
    const stop = watchReference(context.from, target, as, (reference) => {
      // An embedded page follows its own edits, so a new version of the file is no reason to start again.
      const page = reference.state === "ready" && lookOf(reference.path).isMarkdown ? reference.path : undefined;
      if (page !== undefined && page === shownPage) return;
      shownPage = page;
      host.replaceChildren(localContent(reference, embed, { ...context, signal: nextSignal() }));
    });
    untilAborted(context.signal, stop);
  }
}

const withExcerpts = onDemand(() => import("./excerpt.ts"));

/** Fills `host` with the page `context.from`, or a part of it, and follows its edits. */
export function renderExcerpt(host: HTMLElement, subpath: string | undefined, context: RenderContext): void {
  const nextSignal = successiveSignals(context.signal);
  withExcerpts(({ followExcerpt }) => {
    if (context.signal.aborted) return;
    // It stays while the page is edited, and so do the players in it.
    const body = element("div");
    const stop = followExcerpt(context.from, subpath, ({ text, note, definitions }) => {
      host.replaceChildren(body, note ? element("p", { className: "md-note" }, note) : "");
      renderMarkdown(body, text, { ...context, signal: nextSignal() }, { definitions });
    });
    untilAborted(context.signal, stop);
  });
  reflowAsPage(host, context);
}

/** Has the paragraphs in `host` run on or not, as those of the page `from` do. */
export function reflowAsPage(host: HTMLElement, { from, signal }: RenderContext): void {
  untilAborted(
    signal,
    followReflow(from, (reflows) => host.style.setProperty("--soft-break", reflows ? "none" : "inline")),
  );
}
