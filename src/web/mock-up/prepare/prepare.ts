import { defaultTreeAdapter as adapter, parse, serializeOuter, type DefaultTreeAdapterTypes as Tree } from "parse5";
import type { DocumentPath } from "../../../model/document.ts";
import { orNothing } from "../../../model/errors.ts";
import { FRAME_TAGS, HREF_ATTRIBUTE, INDEX_ATTRIBUTE } from "../marks.ts";
import { isLocal } from "../urls.ts";
import { attribute, childElements, passagesOf, type SourceElement, setAttribute } from "./elements.ts";
import { type Load, mediaUrl } from "./files.ts";
import { Scripts } from "./scripts.ts";
import { Sprites } from "./sprites.ts";
import { localSheet, withFiles } from "./styles.ts";

export interface Source {
  path: DocumentPath;
  plain: string;
  /** The script files that it may have. Null while its scripts are not allowed at all. */
  allowed: DocumentPath[] | null;
  load: Load;
  /** Our own script, which runs first. */
  runtime: string;
}

export interface Prepared {
  /** One document that needs no file. */
  html: string;
  /** By the index that each carries in `html`. */
  elements: (SourceElement & { shownAs: string })[];
  hasScripts: boolean;
  scriptFiles: DocumentPath[];
  /** Those on other hosts. */
  scriptUrls: string[];
  hasFrames: boolean;
}

const textOf = ({ childNodes }: Tree.Element) =>
  childNodes.map((node) => (adapter.isTextNode(node) ? node.value : "")).join("");

function setText(element: Tree.Element, text: string): void {
  element.childNodes = [];
  adapter.insertText(element, text);
}

/** It keeps its place, which selectors count. */
function turnInto(element: Tree.Element, tag: string, kept: string[] = []): void {
  const attrs = element.attrs.filter(({ name }) => kept.includes(name));
  Object.assign(element, { tagName: tag, nodeName: tag, childNodes: [], attrs });
}

const CODE_TYPE = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/;
const MEDIA_ATTRIBUTES = ["src", "poster", "background"];
const SRCSET_CANDIDATE = /([^\s,]\S*?)(,*(?=\s|$))((?<=,)|[^,]*)/g;

/** Changes a parsed mock-up in place, so that it holds its files and nothing that the frame's policies leave open. */
class Rewriter {
  readonly scripts: Scripts;
  readonly scriptUrls: string[] = [];
  hasScripts = false;
  hasFrames = false;
  readonly #source: Source;
  readonly #sprites: Sprites;

  constructor(source: Source) {
    this.#source = source;
    this.#sprites = new Sprites(source.path, source.load);
    this.scripts = new Scripts(source.path, source.load, source.allowed ?? []);
  }

  /** Gives the work that waits for files. */
  rewrite(element: Tree.Element, waits: Promise<void>[] = []): Promise<void>[] {
    const { tagName: tag } = element;
    if (tag === "script") waits.push(this.#script(element));
    else if (tag === "link") waits.push(this.#link(element));
    else if (tag === "style") waits.push(this.#style(element));
    else if (tag === "use") waits.push(this.#sprites.bringIn(element));
    else if (tag === "base" || (tag === "meta" && attribute(element, "http-equiv"))) turnInto(element, "style");
    else if (FRAME_TAGS.includes(tag)) this.#frame(element);
    else if (tag === "a" || tag === "area") this.#anchor(element);
    setAttribute(element, INDEX_ATTRIBUTE);
    for (const each of tag === "script" ? [] : element.attrs) {
      if (each.name.startsWith("on") || /^\s*javascript:/i.test(each.value)) this.hasScripts = true;
      const value = this.#valueWithFiles(tag, each.name, each.value);
      if (value) waits.push(value.then((inlined) => void Object.assign(each, { value: inlined })));
    }
    const parent = "content" in element ? (element as Tree.Template).content : element;
    for (const child of childElements(parent)) this.rewrite(child, waits);
    return waits;
  }

  #valueWithFiles(tag: string, name: string, value: string): Promise<string> | undefined {
    const { path, load } = this.#source;
    if (name === "style") return withFiles(value, path, load);
    if (name === "srcset") return this.#srcset(value);
    const isMedia = MEDIA_ATTRIBUTES.includes(name) || (name === "href" && ["image", "feImage"].includes(tag));
    return isMedia && isLocal(value) ? mediaUrl(load, path, value) : undefined;
  }

  async #srcset(value: string): Promise<string> {
    const { path, load } = this.#source;
    const candidates = Array.from(
      value.matchAll(SRCSET_CANDIDATE),
      async ([, url = "", , size]) => `${isLocal(url) ? await mediaUrl(load, path, url) : url} ${size?.trim()}`,
    );
    return (await Promise.all(candidates)).join(", ");
  }

  #frame(element: Tree.Element): void {
    this.hasFrames = true;
    turnInto(element, "img", ["id", "class", "style", "width", "height"]);
    setAttribute(element, "alt", "A frame, which is not shown");
  }

  #anchor(element: Tree.Element): void {
    const href = attribute(element, "href") ?? "";
    if (isLocal(href) || /^\s*(#|javascript:|$)/i.test(href)) return;
    setAttribute(element, "href", "#");
    setAttribute(element, HREF_ATTRIBUTE, href);
  }

  async #style(element: Tree.Element): Promise<void> {
    setText(element, await withFiles(textOf(element), this.#source.path, this.#source.load));
  }

  /** No `link` is left, since a hint such as `preconnect` is no request and so escapes the policy. */
  async #link(element: Tree.Element): Promise<void> {
    const { path, load } = this.#source;
    const url = attribute(element, "href");
    const kinds = attribute(element, "rel")?.toLowerCase().split(/\s+/) ?? [];
    const isOn =
      kinds.includes("stylesheet") && !kinds.includes("alternate") && attribute(element, "disabled") === undefined;
    turnInto(element, "style", ["id", "media"]);
    if (!url || !isOn) return;
    const css = isLocal(url) ? await localSheet(url, path, load) : `@import ${JSON.stringify(url.trim())};`;
    setText(element, css.replace(/<\/(?=style)/gi, "<\\/"));
  }

  async #script(element: Tree.Element): Promise<void> {
    const { path, allowed } = this.#source;
    const type = attribute(element, "type")?.trim().toLowerCase() ?? "";
    const url = attribute(element, "src") ?? attribute(element, "href");
    const code = textOf(element);
    if (type === "importmap") this.scripts.own = Object(orNothing(() => JSON.parse(code)));
    if (type === "importmap" || type === "speculationrules") return turnInto(element, "style");
    if (CODE_TYPE.test(type)) {
      this.hasScripts = true;
      if (url !== undefined && !isLocal(url)) this.scriptUrls.push(url);
      else if (type === "module") {
        setAttribute(element, "src");
        const entry = url && `import ${JSON.stringify(await this.scripts.module(path, url))};`;
        setText(element, entry || (await this.scripts.withImports(code, path)));
      } else if (url) {
        setAttribute(element, "integrity");
        setAttribute(element, "src", await this.scripts.classic(path, url));
      }
    }
    if (!allowed) turnInto(element, "style");
  }
}

/**
 * A browser may read our output otherwise than our parser did, and find a tag in what we took for text. With no scripts
 * to make them, these can then be kept out for certain. In text and in values, the escapes read as what they replace.
 */
const withoutHiddenTags = (markup: string) => markup.replace(/<(?=(link|i?frame|object|embed)[\s/>])/gi, "&lt;");

/** Makes a mock-up ready for its frame. */
export async function prepare(source: Source): Promise<Prepared> {
  const { plain, allowed, runtime } = source;
  const [root] = childElements(parse(plain, { sourceCodeLocationInfo: true }));
  const head = root && childElements(root)[0];
  if (!head) throw new Error("The parser made no head.");
  const passages = passagesOf(root, plain);
  const rewriter = new Rewriter(source);
  await Promise.all(rewriter.rewrite(root));
  const elements = Array.from(passages, ([element, passage], index) => {
    setAttribute(element, INDEX_ATTRIBUTE, String(index));
    return { ...passage, shownAs: element.tagName };
  });

  const nonce = crypto.randomUUID();
  head.childNodes.unshift(adapter.createCommentNode(nonce));
  const { scripts, hasScripts, hasFrames, scriptUrls } = rewriter;
  const map = JSON.stringify({ ...scripts.own, imports: { ...scripts.own.imports, ...scripts.imports } });
  const ours = [
    `<meta http-equiv="x-dns-prefetch-control" content="off">`,
    !allowed && `<meta http-equiv="Content-Security-Policy" content="script-src 'nonce-${nonce}'">`,
    `<script nonce="${nonce}">${runtime}</script>`,
    allowed && `<script type="importmap">${map.replaceAll("<", "\\u003c")}</script>`,
  ];
  const markup = allowed ? serializeOuter(root) : withoutHiddenTags(serializeOuter(root));
  return {
    html: `<!doctype html>${markup.replace(`<!--${nonce}-->`, () => ours.filter(Boolean).join(""))}`,
    elements,
    hasScripts,
    scriptFiles: [...scripts.named].sort(),
    scriptUrls,
    hasFrames,
  };
}
