import { orNothing } from "../../../model/errors.ts";
import { NOTHING } from "../urls.ts";
import { lineage } from "./elements.ts";
import { embedded, withEmbedded } from "./embed.ts";

export const XHTML = "http://www.w3.org/1999/xhtml";

/** A copy is read as XML, which names such as `@click` and `x-on:click` would break. */
const XML_NAME = /^(?!xmlns)[a-z][\w-]*$/i;
const LEFT_OUT = ["script", "style", "head", "template", "source", "noscript"];
const STALE_ATTRIBUTES = ["class", "srcset", "loading", "checked", "selected", "popover"];
const REFERENCE = /url\(["']?#([^"')]+)/g;

/** Each of these repeats a physical property. */
const REPEATED = /^--|(^|-)(block|inline)-(start|end|size)|-(start|end)-(start|end)-/;

function stillOf(element: HTMLCanvasElement | HTMLVideoElement): string {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: element.clientWidth,
    height: element.clientHeight,
  });
  canvas.getContext("2d")?.drawImage(element, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

function removeWords(element: Element): void {
  for (const child of [...element.childNodes]) {
    if (child instanceof SVGElement) removeWords(child);
    else child.remove();
  }
}

/** Copies elements as they look now, so that they look the same with nothing of their document around them. */
export class Copier {
  /** Nothing in this one loads or runs. */
  readonly #inert = document.implementation.createHTMLDocument();
  /** Elements that look alike share a class. */
  readonly #classes = new Map<string, string>();
  readonly #waits: Promise<void>[] = [];
  /** The ids of symbols, gradients and the like that the copies use. */
  readonly #references = new Set<string>();

  /** The same for every element, and slower to list than to read. */
  readonly #properties = [
    ...Array.from(getComputedStyle(document.documentElement)).filter((name) => !REPEATED.test(name)),
    "counter-reset",
    "counter-increment",
    "content",
  ];
  readonly #passage: Element | undefined;

  /** `passage` is the element whose source goes with the picture. No words are taken from outside it (P1). */
  constructor(passage: Element | undefined) {
    this.#passage = passage;
  }

  #classFor(element: Element, pseudo = ""): string {
    const style = getComputedStyle(element, pseudo);
    if (/before|after/.test(pseudo) && style.content === "none") return "";
    const properties = this.#properties.map((name) => `${name}:${style.getPropertyValue(name)};`);
    const rule = `${pseudo}{${properties.join("")}animation:none}`;
    const known = this.#classes.get(rule);
    if (known) return known;
    const name = `c${this.#classes.size}`;
    this.#classes.set(rule, name);
    for (const [, id = ""] of rule.matchAll(REFERENCE)) this.#references.add(id);
    return name;
  }

  #shownChildren(element: Element): Node[] {
    if (element instanceof HTMLTextAreaElement) return [new Text(element.value)];
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length === 0) return [...(element.shadowRoot ?? element).childNodes];
    return assigned.filter(({ parentElement }) => this.#holds(parentElement ?? undefined));
  }

  #holds(element: Element | undefined): boolean {
    return lineage(element).some((each) => each === this.#passage);
  }

  #embed(copy: Element, name: string, url: string): void {
    this.#waits.push(embedded(url).then((data) => copy.setAttribute(name, data)));
  }

  #copyAttributes(element: Element, copy: Element): void {
    for (const { localName: name, value } of element.attributes) {
      if (!XML_NAME.test(name) || STALE_ATTRIBUTES.includes(name)) continue;
      copy.setAttribute(name, value);
      if (!(element instanceof SVGElement)) continue;
      for (const [, id = ""] of value.matchAll(REFERENCE)) this.#references.add(id);
      if (name === "href" && value.startsWith("#")) this.#references.add(value.slice(1));
      else if (name === "href" && element instanceof SVGImageElement) this.#embed(copy, name, value);
    }
    if (element instanceof HTMLImageElement) this.#embed(copy, "src", element.currentSrc);
    if (element instanceof HTMLInputElement) copy.setAttribute("value", element.value);
    if (element.matches(":checked")) copy.setAttribute(element.localName === "option" ? "selected" : "checked", "");
  }

  /** A definition takes its look from where it is used, so it is copied without the one that it has where it stands. */
  copy(element: Element, isDefinition = false): HTMLElement | SVGElement {
    const isDrawn = element instanceof HTMLCanvasElement || element instanceof HTMLVideoElement;
    const tag = isDrawn ? "img" : XML_NAME.test(element.localName) ? element.localName : "span";
    const copy = this.#inert.createElementNS(element.namespaceURI, tag) as HTMLElement;
    this.#copyAttributes(element, copy);
    const isPlain = isDefinition || element.matches("defs, symbol");
    if (!isPlain) {
      const pseudos = element.hasAttribute("placeholder") ? ["::placeholder"] : ["::before", "::after"];
      copy.removeAttribute("style");
      copy.setAttribute("class", ["", ...pseudos].map((pseudo) => this.#classFor(element, pseudo)).join(" "));
    }
    if (isDrawn) copy.setAttribute("src", orNothing(() => stillOf(element)) ?? NOTHING);
    const { scrollLeft, scrollTop } = element;
    const isScrolled = (scrollLeft !== 0 || scrollTop !== 0) && element !== document.scrollingElement;
    for (const child of isDrawn ? [] : this.#shownChildren(element)) {
      // XML has no place for control characters.
      if (child instanceof Text) copy.append(child.data.replace(/[^\P{Cc}\t\n\r]/gu, ""));
      if (!(child instanceof Element) || LEFT_OUT.includes(child.localName)) continue;
      const { style } = copy.appendChild(this.copy(child, isPlain));
      if (isScrolled && style) style.translate = `${-scrollLeft}px ${-scrollTop}px`;
    }
    return copy;
  }

  /** What the copies need beside them, once their pictures are in. */
  async finish(): Promise<{ css: string; definitions: Element[] }> {
    const definitions: Element[] = [];
    // The set grows as it is walked.
    for (const id of this.#references) {
      const element = document.getElementById(id);
      if (!(element instanceof SVGElement)) continue;
      const copy = this.copy(element, true);
      if (!this.#holds(element)) removeWords(copy);
      definitions.push(copy);
    }
    await Promise.all(this.#waits);
    const css = Array.from(this.#classes, ([rule, name]) => `.${name}${rule}`).join("");
    return { css: await withEmbedded(css), definitions };
  }
}
