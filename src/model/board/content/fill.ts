import type { DocumentPath } from "../../document.ts";
import { toFailure } from "../../errors.ts";
import { documentName, kindOfPath } from "../../kinds.ts";
import { decodeUrlPart, splitSubpath, wikilinkLabel } from "../../markdown/syntax.ts";
import { mediaKindOf } from "../card.ts";
import { blocksOf, insetsIn, leafBlocks } from "./blocks.ts";
import { type Filled, type Filling, type Inset, type Insets, keyOf, type Picture } from "./insets.ts";

type Embed = Extract<Inset, { kind: "embed" }>;
type Maybe<T> = T | undefined | Promise<T | undefined>;

/** Where insets come from. What a source leaves out, or has no answer for, stays unfilled. */
export interface InsetSources {
  /** Whether the paragraphs of a page run on over single line breaks. */
  reflows?(page: DocumentPath): Maybe<boolean>;
  diagram?(source: string): Maybe<Picture>;
  maths?(tex: string, isDisplay: boolean): Maybe<Picture>;
  /** The picture at a web address, or in a data URL. */
  remote?(url: string): Maybe<Picture>;
  /** The file that an embed names, if it may be looked at. */
  locate?(from: DocumentPath, target: string, as: Embed["as"]): Maybe<Located | { notice: string }>;
}

interface Located {
  path: DocumentPath;
  media(): Maybe<Picture>;
  text(subpath?: string): Maybe<string>;
}

/** As in the Markdown renderer: an embed deeper than this is a link. */
const DEEPEST = 2;

async function embedded(embed: Embed, from: DocumentPath, sources: InsetSources, within: string[]) {
  if (embed.as === "url" && /^(https?:|data:|\/\/)/i.test(embed.source))
    return sources.remote?.(embed.source.replace(/^\/\//, "https://"));
  const { target, subpath: written } = splitSubpath(embed.source);
  const subpath = embed.as === "url" && written ? decodeUrlPart(written) : written;
  const file = await sources.locate?.(from, target, embed.as);
  if (!file || "notice" in file) return file;
  if (mediaKindOf(file.path)) return file.media();
  const name = wikilinkLabel({ target: documentName(file.path), subpath });
  const place = file.path + (subpath ?? "");
  if (kindOfPath(file.path) !== "page" || within.length >= DEEPEST || within.includes(place)) return { link: name };
  const text = await file.text(subpath);
  if (text === undefined) return { notice: `${file.path} has no “${subpath?.slice(1)}”.` };
  return { name, ...(await fillPage(text, file.path, sources, [...within, place])) };
}

/** A page, or a part of one, with what it embeds. `within` holds the places that it is shown in, itself included. */
export async function fillPage(
  text: string,
  path: DocumentPath,
  sources: InsetSources,
  within: string[],
): Promise<Filled> {
  return { text, reflows: await sources.reflows?.(path), insets: await fillInsets([text], path, sources, within) };
}

async function fill(inset: Inset, from: DocumentPath, sources: InsetSources, within: string[]) {
  try {
    if (inset.kind === "embed") return await embedded(inset, from, sources, within);
    return await (inset.kind === "maths"
      ? sources.maths?.(inset.source, inset.isDisplay)
      : sources.diagram?.(inset.source));
  } catch (error) {
    return inset.kind === "diagram"
      ? { notice: `This diagram cannot be drawn. ${toFailure(error).message}` }
      : undefined;
  }
}

/** What the insets of these texts show, which all stand in the document `from`. Each is asked for once, in turn. */
export async function fillInsets(
  texts: Iterable<string>,
  from: DocumentPath,
  sources: InsetSources,
  within: string[] = [],
): Promise<Insets> {
  const insets = new Map<string, Filling>();
  const asked = new Set<string>();
  for (const text of texts) {
    if (!/!\[|\$|mermaid|math|<img/i.test(text)) continue;
    for (const inset of [...leafBlocks(blocksOf({ text }))].flatMap(insetsIn)) {
      const key = keyOf(inset);
      const filling = asked.has(key) ? undefined : await fill(inset, from, sources, within);
      asked.add(key);
      if (filling) insets.set(key, filling);
    }
  }
  return insets;
}
