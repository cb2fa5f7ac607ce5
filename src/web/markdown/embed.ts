import { fileName } from "../../model/document.ts";
import { documentName, kindOfPath } from "../../model/kinds.ts";
import { splitImageLabel, wikilinkLabel } from "../../model/page/syntax.ts";
import type { Reference, Spelling } from "../../model/wire/media.ts";
import { acceptHost, gateWords, hostOf, isHostAccepted, watchHosts } from "../media/hosts.ts";
import { grantFile, watchReference } from "../media/references.ts";
import { openDocument } from "../shell/navigation.ts";
import { showFailure } from "../ui/toast.ts";
import type { RenderContext } from "./context.ts";
import { element, successiveSignals, untilAborted } from "./dom.ts";
import { renderExcerpt } from "./excerpt.ts";
import { activateLink, kindOfAddress, splitAddress } from "./links.ts";
import "../media/media.css";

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

/** Inside a chat only the project's images can be had, and nothing can be allowed. */
const IN_CHAT = import.meta.env.MODE === "embed";

const openInBrowser = (name: string, path: string) => question("Open in browser", name, () => openDocument(path));

function media(url: string, mime: string, label: string): HTMLElement {
  const { alt, width } = splitImageLabel(label);
  if (mime.startsWith("audio/")) return element("audio", { controls: true, preload: "metadata", src: url });
  const shown = mime.startsWith("video/")
    ? element("video", { controls: true, preload: "metadata", src: url })
    : element("img", { alt, referrerPolicy: "no-referrer", draggable: false, src: url });
  if (width) shown.width = width;
  shown.onerror = () => shown.replaceWith(notice(`${alt || "This file"} could not be shown.`));
  return shown;
}

function renderRemote(host: HTMLElement, url: string, label: string, signal: AbortSignal): void {
  let shown: boolean | undefined;
  function show(): void {
    if (shown === isHostAccepted(url)) return;
    shown = isHostAccepted(url);
    const words = gateWords(url);
    host.replaceChildren(
      shown ? media(url, "image/*", label) : question(words.label, words.hint, () => acceptHost(url)),
    );
  }
  untilAborted(signal, watchHosts(show));
  show();
}

function localContent(reference: Reference, { address, as, label }: Embed, context: RenderContext): HTMLElement {
  if (reference.state === "refused") return notice(reference.message);
  const { path } = reference;
  if (reference.state === "missing") return notice(`${fileName(path)} is missing`);
  if (IN_CHAT && reference.state === "needs-grant") return openInBrowser(path, context.from);
  if (reference.state === "needs-grant")
    return question(`Show ${path}`, "This file is outside the project.", () => grantFile(path).catch(showFailure));
  if (IN_CHAT && /^(video|audio)\//.test(reference.mime)) return openInBrowser(path, path);
  if (/^(image|video|audio)\//.test(reference.mime)) return media(reference.url, reference.mime, label);
  return embeddedDocument(path, { address, as, label }, context);
}

function embeddedDocument(path: string, { address, as }: Embed, context: RenderContext): HTMLElement {
  const { subpath } = splitAddress(address, as);
  const link = element("a", {}, wikilinkLabel({ target: documentName(path), subpath }));
  activateLink(link, address, as, context);
  const { within = [], signal } = context;
  const place = path + (subpath ?? "");
  if (kindOfPath(path) !== "page" || within.length >= DEEPEST || within.includes(place)) return link;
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
  if (isRemote && IN_CHAT) host.replaceChildren(openInBrowser(url, context.from));
  else if (isRemote) renderRemote(host, url, label, context.signal);
  else if (as === "url" && /^data:image\//i.test(url)) host.replaceChildren(media(url, "image/*", label));
  else if (kindOfAddress(address, as) !== "file" || address === "") host.replaceChildren(notice(label || address));
  else if (target === "") host.replaceChildren(embeddedDocument(context.from, embed, context));
  else {
    const nextSignal = successiveSignals(context.signal);
    let shownPage: string | undefined;
    const stop = watchReference(context.from, target, as, (reference) => {
      // An embedded page follows its own edits, so a new version of the file is no reason to start again.
      const page = reference.state === "ready" && kindOfPath(reference.path) === "page" ? reference.path : undefined;
      if (page !== undefined && page === shownPage) return;
      shownPage = page;
      host.replaceChildren(localContent(reference, embed, { ...context, signal: nextSignal() }));
    });
    untilAborted(context.signal, stop);
  }
}
