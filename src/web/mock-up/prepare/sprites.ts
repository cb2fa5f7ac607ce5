import { defaultTreeAdapter as adapter, html, parseFragment, type DefaultTreeAdapterTypes as Tree } from "parse5";
import type { DocumentPath } from "../../../model/document.ts";
import { isLocal } from "../urls.ts";
import { attribute, childElements, setAttribute } from "./elements.ts";
import type { Load, LocalFile } from "./files.ts";

const REFERENCE = /(^#|url\(["']?#)([^"')]+)/g;

/** What would run, or reach beyond its own drawing. */
const isLeftOut = ({ tagName, namespaceURI }: Tree.Element) =>
  namespaceURI !== html.NS.SVG || ["script", "style", "foreignObject", "a"].includes(tagName);

/** By their ids, which get `prefix` so that none is taken for one of the mock-up's. */
function shapesIn(text: string, prefix: string): Map<string, Tree.Element> {
  const shapes = new Map<string, Tree.Element>();
  function visit(parent: Tree.ParentNode): void {
    parent.childNodes = parent.childNodes.filter((node) => !adapter.isElementNode(node) || !isLeftOut(node));
    for (const element of childElements(parent)) {
      element.attrs = element.attrs.filter(({ name }) => !name.startsWith("on") && !name.startsWith("data-"));
      for (const each of element.attrs) {
        if (each.name === "id") each.value = prefix + each.value;
        else if (each.name === "href" || each.value.includes("url("))
          each.value = each.value.replace(REFERENCE, `$1${prefix}$2`);
      }
      shapes.set(attribute(element, "id") ?? "", element);
      visit(element);
    }
  }
  visit(parseFragment(text));
  return shapes;
}

const referencesIn = (element: Tree.Element): string[] => [
  ...element.attrs.flatMap(({ value }) => Array.from(value.matchAll(REFERENCE), ([, , id = ""]) => id)),
  ...childElements(element).flatMap(referencesIn),
];

/** A browser takes `<use href="icons.svg#a">` only from the page's own origin, and a mock-up has none. */
export class Sprites {
  readonly #path: DocumentPath;
  readonly #load: Load;
  readonly #files = new Map<DocumentPath, { prefix: string; shapes: Promise<Map<string, Tree.Element>> }>();

  constructor(path: DocumentPath, load: Load) {
    this.#path = path;
    this.#load = load;
  }

  #read(file: LocalFile) {
    const prefix = `onlythis-sprite-${this.#files.size}-`;
    const read = this.#files.get(file.path) ?? { prefix, shapes: file.text().then((text) => shapesIn(text, prefix)) };
    this.#files.set(file.path, read);
    return read;
  }

  /** Puts the shape, and those that it uses, beside the first element that asks for it. */
  async bringIn(use: Tree.Element): Promise<void> {
    const [url = "", id] = attribute(use, "href")?.split("#") ?? [];
    const file = id && isLocal(url) && (await this.#load(this.#path, url, "sprite"));
    if (!file || !use.parentNode) return;
    const { prefix, shapes } = this.#read(file);
    const left = await shapes;
    setAttribute(use, "href", `#${prefix}${id}`);
    const definitions = adapter.createElement("defs", html.NS.SVG, []);
    const wanted = new Set([prefix + id]);
    for (const each of wanted) {
      const shape = left.get(each);
      if (!shape) continue;
      left.delete(each);
      adapter.appendChild(definitions, shape);
      for (const other of referencesIn(shape)) wanted.add(other);
    }
    if (definitions.childNodes.length > 0) adapter.appendChild(use.parentNode, definitions);
  }
}
