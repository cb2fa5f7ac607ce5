import { syntaxTree } from "@codemirror/language";
import { type EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap, ViewPlugin } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { withScheme } from "../../../model/markdown/addresses.ts";
import { definedUrl } from "../../../model/markdown/definitions.ts";
import { parseWikilink } from "../../../model/markdown/syntax.ts";
import type { Range } from "../../../model/text.ts";
import type { Spelling } from "../../../model/wire/files.ts";
import { decodeEntities } from "../../markdown/dom.ts";
import { previewLinksIn } from "../../markdown/hover.ts";
import { followLink, spellingOf } from "../../markdown/links.ts";
import { documentPath } from "../editor/document.ts";
import { definitions } from "./definitions.ts";

export interface Link {
  label: Range;
  address: string;
  as: Spelling;
}

const textOf = (state: EditorState, { from, to }: Range): string => state.sliceDoc(from, to);

const unescaped = (url: string): string => decodeEntities(url.replace(/^<|>$|\\(?=[!-/:-@[-`{-~])/g, ""));

/** `[label](url)`, `[label][name]` or `[name]`. Brackets that lead nowhere are just text. */
function readBrackets(state: EditorState, node: SyntaxNode): Link | undefined {
  const [open, close, parenthesis] = node.getChildren("LinkMark");
  if (!open || !close) return undefined;
  const label = { from: open.to, to: close.from };
  if (parenthesis) {
    const url = node.getChildren("URL").find(({ from }) => from >= parenthesis.to);
    return { label, address: url ? unescaped(textOf(state, url)) : "", as: "url" };
  }
  const named = node.getChild("LinkLabel");
  const name = (named && textOf(state, named).slice(1, -1)) || textOf(state, label);
  const url = definedUrl(state.field(definitions), name);
  return url === undefined ? undefined : { label, address: unescaped(url), as: "url" };
}

function readWikilink(state: EditorState, node: SyntaxNode): Link {
  const source = textOf(state, node);
  const start = source.startsWith("!") ? 3 : 2;
  const { target, subpath = "", alias } = parseWikilink(source.slice(start, -2));
  const label = { from: node.from + (alias ? source.indexOf("|") + 1 : start), to: node.to - 2 };
  return { label, address: target + subpath, as: "wikilink" };
}

/** Where a node leads, if it is a link or an image. An address inside another link is none. */
export function readLink(state: EditorState, node: SyntaxNode): Link | undefined {
  if (node.name === "Link" || node.name === "Image") return readBrackets(state, node);
  if (node.name === "Wikilink") return readWikilink(state, node);
  if (node.name !== "URL") return undefined;
  for (let outer = node.parent; outer && !outer.type.is("Block"); outer = outer.parent)
    if (readLink(state, outer)) return undefined;
  const written = textOf(state, node);
  const address = node.parent?.name === "LinkReference" ? unescaped(written) : withScheme(written);
  return { label: node, address, as: "url" };
}

function definitionOf(state: EditorState, footnote: string): Range | undefined {
  const mark = `\n[^${footnote}]:`;
  const at = state.doc.toString().indexOf(mark);
  return at < 0 ? undefined : { from: at + mark.length, to: state.doc.lineAt(at + 1).to };
}

function goToFootnote(view: EditorView, name: string): void {
  const note = definitionOf(view.state, name);
  if (!note) return;
  view.focus();
  view.dispatch({ selection: { anchor: note.from }, scrollIntoView: true });
}

export const FOLLOW_SHORTCUT = "Alt+Enter";

/** Follows the link or footnote that the caret is in or beside. Of a linked image, it follows the link. */
export function followAtCaret(view: EditorView, beside = false): boolean {
  const { state } = view;
  for (const side of [1, -1] as const) {
    let link: Link | undefined;
    let node: SyntaxNode | null = syntaxTree(state).resolve(state.selection.main.head, side);
    if (node.name === "FootnoteMark") {
      goToFootnote(view, textOf(state, node).slice(2, -1));
      return true;
    }
    for (; node; node = node.parent)
      link = readLink(state, (node.name === "Autolink" && node.getChild("URL")) || node) ?? link;
    if (!link) continue;
    followLink(state.facet(documentPath), link.address, link.as, { beside });
    return true;
  }
  return false;
}

/** They also work where the page shows as source. */
export const linkKeys = [
  definitions,
  Prec.high(
    keymap.of([{ key: "Alt-Enter", run: (view) => followAtCaret(view), shift: (view) => followAtCaret(view, true) }]),
  ),
];

/** A click follows a link. While its source shows, a click edits it, and it takes Ctrl or ⌘ to follow. */
const followClicks = EditorView.domEventHandlers({
  mousedown(event, view) {
    const target = event.target instanceof Element ? event.target : undefined;
    const link = target?.closest<HTMLElement>(".page-link, [data-footnote]");
    if (!link || event.button !== 0 || event.shiftKey) return false;
    if (link.matches(".page-link-source") && !event.ctrlKey && !event.metaKey) return false;
    const { link: address = "", footnote } = link.dataset;
    if (footnote) goToFootnote(view, footnote);
    else followLink(view.state.facet(documentPath), address, spellingOf(link), { beside: event.altKey });
    return true;
  },
});

const previewOnHover = ViewPlugin.define((view) => {
  const shown = new AbortController();
  previewLinksIn(view.contentDOM, { from: view.state.facet(documentPath), signal: shown.signal }, (name) => {
    const note = definitionOf(view.state, name);
    return note && textOf(view.state, note).trim();
  });
  return { destroy: () => shown.abort() };
});

export const linkMouse = [followClicks, previewOnHover];
