import { isSource } from "../../model/board/card.ts";
import { linesOf, passageOfLines } from "../../model/board/code.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { decodeUrlPart, splitSubpath } from "../../model/markdown/syntax.ts";
import { pageNamedBy } from "../../model/pdf.ts";
import { passageOf } from "../../model/pointer.ts";
import type { Spelling } from "../../model/wire/files.ts";
import { requestOnce, resolveTarget, whenServed } from "../connection/transport.ts";
import { lookOf } from "../kinds.ts";
import { watchReference } from "../media/references.ts";
import { openDocument, openLink, openPointer } from "../navigation.ts";
import { showFailure, toast } from "../ui/toast.ts";
import { untilAborted } from "./dom.ts";

export interface RenderContext {
  /** The document that relative links start from. */
  from: DocumentPath;
  /** Aborted when the result is taken off the screen. */
  signal: AbortSignal;
  /** The embeds that this text is inside of, outermost first. */
  within?: string[];
  /** Without it, task boxes cannot be clicked. */
  onToggleTask?(newText: string, line: number): void;
}

export const spellingOf = (marked: HTMLElement): Spelling => (marked.dataset.as === "wikilink" ? "wikilink" : "url");

/** Where an address leads. Only `web` ones are ever handed to the browser. */
export function kindOfAddress(address: string, as: Spelling): "file" | "web" | "pointer" | "other" {
  if (as === "wikilink") return "file";
  if (/^(https?:\/\/|mailto:)/i.test(address)) return "web";
  if (/^(onlythis|mindraw):/i.test(address)) return "pointer";
  return /^(\/\/|(?!file:)[a-z][a-z\d+.-]+:)/i.test(address) ? "other" : "file";
}

/** An address as its file and the place in it. A URL's file stays encoded, which is how the daemon takes it. */
export function splitAddress(address: string, as: Spelling): { target: string; subpath?: string } {
  const { target, subpath } = splitSubpath(address);
  return { target, subpath: as !== "wikilink" && subpath ? decodeUrlPart(subpath) : subpath };
}

async function openPlace(path: DocumentPath, subpath: string, as: Spelling): Promise<void> {
  const { readPage } = await whenServed(() => import("../connection/pages.ts"));
  const { findSubpath, findTagNamed } = await whenServed(() => import("../../model/page/subpath.ts"));
  const page = await readPage(path);
  const range = page && (findSubpath(page.plain, subpath, as === "url") ?? findTagNamed(page.plain, subpath));
  if (page && range) return openPointer(passageOf(path, page.version, page.plain, range));
  const lines = linesOf(subpath);
  if (lines) return openPointer(passageOfLines(path, lines));
  if (page) toast(`${path} has no single “${subpath.slice(1)}”.`);
  openDocument(path);
}

function offerToCreate(path: string): void {
  const create = () =>
    requestOnce("file.create", { path, kind: "page" }).then((made) => openDocument(made.path), showFailure);
  toast(`${path} does not exist.`, lookOf(path).isMarkdown ? { action: { label: "Create it", run: create } } : {});
}

async function openFile(from: DocumentPath, address: string, as: Spelling, beside: boolean): Promise<void> {
  const { target, subpath } = splitAddress(address, as);
  if (target === "") return subpath ? openPlace(from, subpath, as) : undefined;
  const reference = await resolveTarget(from, target, as);
  if (!reference) return;
  if (reference.state === "refused") throw new Refusal("OUTSIDE_ROOTS", reference.message);
  if (reference.state === "needs-grant")
    throw new Refusal("OUTSIDE_ROOTS", `${reference.path} is outside the project.`, "Allow its folder in settings.");
  const lines = isSource(reference.path) ? linesOf(subpath) : undefined;
  const region = pageNamedBy({ file: reference.path, subpath });
  if (reference.state === "missing") offerToCreate(reference.path);
  else if (region) openPointer({ kind: "region", path: reference.path, ...region }, { beside });
  else if (lines) openPointer(passageOfLines(reference.path, lines), { beside });
  else if (subpath && !beside) await openPlace(reference.path, subpath, as);
  else openDocument(reference.path, { beside });
}

export function followLink(from: DocumentPath, address: string, as: Spelling, { beside = false } = {}): void {
  const kind = kindOfAddress(address, as);
  if (kind === "web") window.open(address, "_blank", "noopener,noreferrer");
  else if (kind === "pointer") openLink(address);
  else if (kind === "file") openFile(from, address, as, beside).catch(showFailure);
  else toast(`Links of this kind are not opened: ${address}`);
}

export function activateLink(link: HTMLAnchorElement, address: string, as: Spelling, context: RenderContext): void {
  const kind = kindOfAddress(address, as);
  if (kind === "web") {
    link.title = [link.title, address].filter(Boolean).join("\n");
    Object.assign(link, { href: address, target: "_blank", rel: "noopener noreferrer" });
    return;
  }
  Object.assign(link.dataset, { link: address, as, from: context.from });
  Object.assign(link, { role: "link", tabIndex: 0 });
  link.onclick = (event) => followLink(context.from, address, as, { beside: event.altKey });
  link.onkeydown = (event) => {
    if (event.key === "Enter") followLink(context.from, address, as);
  };
  const mark = (isDead: boolean) => link.classList.toggle("md-unresolved", isDead);
  untilAborted(context.signal, watchDead(context.from, address, as, mark));
}

/** Tells `listener` whether a link leads to no file, and again when that changes. */
export function watchDead(from: DocumentPath, address: string, as: Spelling, listener: (isDead: boolean) => void) {
  const { target } = splitAddress(address, as);
  if (kindOfAddress(address, as) !== "file" || target === "") return () => {};
  return watchReference(from, target, as, ({ state }) => listener(state === "missing"));
}
