import { decodeUrlPart } from "../../src/model/markdown/syntax.ts";
import { markdownToHtml } from "../../src/web/markdown/html.ts";
import { sanitise } from "../../src/web/markdown/sanitise.ts";

const COMPARED = ["href", "src", "alt", "title", "start", "align", "checked", "language"];
const BLOCK = /\s*(<\/?(?:p|h\d|[uo]l|li|blockquote|div|hr|br|table|thead|tbody|t[rdh])\b[^>]*>)\s*/g;

/** What a reader gets: elements, the attributes that show or lead somewhere, and text. Marked places count as filled. */
function outline(node: Node): string {
  if (node instanceof Text) {
    const text = node.data.replaceAll("<", "&lt;");
    return node.parentElement?.closest("pre, code") ? text.replace(/\s/g, encodeURIComponent) : text;
  }
  const inner = [...node.childNodes].map(outline).join("");
  if (!(node instanceof HTMLElement) || node.matches(".md-table, span.md-note, .md-tag")) return inner;
  if (node.matches(".md-soft-break")) return "";
  const { link, embed, label, language = /language-(.*)/.exec(node.className)?.[1] ?? "" } = node.dataset;
  const places: Record<string, string | undefined> = { href: link, src: embed, alt: label, language };
  const attributes = COMPARED.flatMap((name) => {
    const value = places[name] ?? node.getAttribute(name);
    return value || (name === "checked" && value === "") ? ` ${name}=${encodeURIComponent(decodeUrlPart(value))}` : [];
  });
  const name = embed === undefined ? node.localName.replace(/^s$/, "del") : "img";
  return `<${name}${attributes.join("")}>${inner}</${name}>`;
}

const normalised = (content: Node): string =>
  outline(content)
    .replace(/[ \t\n]+/g, " ")
    .replace(BLOCK, "$1")
    .replaceAll("</input> ", "</input>")
    .trim();

export const differences = (examples: [string, string, string][]) =>
  examples
    .map(([name, markdown, html]) => ({
      name,
      markdown,
      ours: normalised(sanitise(markdownToHtml(markdown))),
      theirs: normalised(Object.assign(document.createElement("template"), { innerHTML: html }).content),
    }))
    .filter(({ ours, theirs }) => ours !== theirs);
