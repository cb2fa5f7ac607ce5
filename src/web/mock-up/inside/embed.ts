/** A drawing can load nothing, so what an element has from accepted hosts is fetched again and put in. */

import { dataUrlOf } from "../../ui/data-url.ts";
import { NOTHING } from "../urls.ts";

const CSS_URL = /url\("(?!data:|#)([^"]+)"\)/g;
const PATIENCE_MS = 5000;

async function fetchBlob(url: string): Promise<Blob> {
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return response.blob();
}

const dataUrls = new Map<string, Promise<string>>();

/** Empty if the host does not let other origins read it. */
export function embedded(url: string): Promise<string> {
  if (!/^(https?|blob):/.test(url) || url.startsWith(new URL("/", document.baseURI).href))
    return Promise.resolve(url.startsWith("data:") ? url : NOTHING);
  const known =
    dataUrls.get(url) ??
    fetchBlob(url)
      .then(dataUrlOf)
      .catch(() => NOTHING);
  dataUrls.set(url, known);
  return known;
}

/** For CSS as the browser prints it. */
export async function withEmbedded(css: string, base = document.baseURI): Promise<string> {
  const data = await Promise.all(
    Array.from(css.matchAll(CSS_URL), ([, url = ""]) => embedded(URL.parse(url, base)?.href ?? "")),
  );
  let next = 0;
  return css.replace(CSS_URL, () => `url("${data[next++]}")`);
}

/** Another host's rules are closed to us, though its text may not be. */
async function rulesOf(sheet: CSSStyleSheet): Promise<CSSRuleList | undefined> {
  try {
    return sheet.cssRules;
  } catch {
    const text = await fetchBlob(sheet.href ?? "").then(
      (blob) => blob.text(),
      () => "",
    );
    return (await new CSSStyleSheet().replace(text)).cssRules;
  }
}

const nameOf = (family: string, range: string) =>
  `${family.replace(/["']/g, "")} ${range || "U+0-10FFFF"}`.toLowerCase();

/** The `@font-face` rules of the fonts that are in use. */
export async function fontRules(): Promise<string> {
  const inUse = new Set(
    [...document.fonts]
      .filter(({ status }) => status === "loaded")
      .map((font) => nameOf(font.family, font.unicodeRange)),
  );
  async function inSheet(sheet: CSSStyleSheet | null): Promise<string> {
    return sheet ? inRules(await rulesOf(sheet), sheet.href ?? undefined) : "";
  }
  async function inRules(rules: Iterable<CSSRule> = [], base?: string): Promise<string> {
    const found = Array.from(rules, (rule) => {
      if (rule instanceof CSSImportRule) return inSheet(rule.styleSheet);
      if (rule instanceof CSSGroupingRule) return inRules(rule.cssRules, base);
      if (!(rule instanceof CSSFontFaceRule)) return "";
      const name = nameOf(rule.style.getPropertyValue("font-family"), rule.style.getPropertyValue("unicode-range"));
      return inUse.has(name) ? withEmbedded(rule.cssText, base) : "";
    });
    return (await Promise.all(found)).join("");
  }
  return inUse.size > 0 ? (await Promise.all(Array.from(document.styleSheets, inSheet))).join("") : "";
}
