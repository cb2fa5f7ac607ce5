import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { documentName } from "../../model/kinds.ts";
import { describeLines, NEW_LINK, type Pointer } from "../../model/pointer.ts";
import { describeRegion } from "../../model/region.ts";
import { counted } from "../../model/text.ts";
import type { DescribedPointer } from "../../model/wire/attention.ts";
import type { Anchor, Anchors } from "../anchors/anchors.ts";
import { GONE, type Locator } from "../anchors/locator.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background } from "../events.ts";
import { quoted } from "../kinds/card-text.ts";
import type { CardFiles } from "./card-files.ts";
import type { Resolver } from "./resolver.ts";

export interface DescriptionParts {
  anchors: Anchors;
  background: Background;
  cardFiles: CardFiles;
  documents: Documents;
  locator: Locator;
  resolver: Resolver;
}

const MOST_WORDS_SHOWN = 600;
const PAUSE_MS = 120;

/** What an agent is told of a lost anchor. It has none of the old words, which may not be that agent's to read. */
export const refusalOf = ({ pointer, loss }: Anchor): Refusal =>
  new Refusal(GONE[pointer.kind], `${pointer.path}: ${loss?.what}`, NEW_LINK);

function labelOf(pointer: Pointer): string {
  if (pointer.kind === "section") return `Section${quoted(pointer.heading.at(-1))}`;
  if (pointer.kind === "region") return describeRegion(pointer);
  if (pointer.kind === "cards") return counted(pointer.ids.length, "card");
  return pointer.kind === "passage" ? describeLines(pointer) : documentName(pointer.path);
}

/** One holder's anchors as a list shows them. Each is read again only when its document, or one that it shows, changes. */
export class Descriptions {
  readonly #parts: DescriptionParts;
  #known = new Map<Anchor, { described: DescribedPointer; paths: DocumentPath[] }>();
  #timer?: NodeJS.Timeout;

  /** `announce` is called soon after a change to any of them. */
  constructor(parts: DescriptionParts, holder: string, announce: () => void) {
    this.#parts = parts;
    parts.anchors.moved.on((moved) => moved === holder && announce());
    parts.documents.announcer.changed.on((path) => {
      for (const [anchor, { paths }] of this.#known) {
        if (!paths.includes(path)) continue;
        this.#known.delete(anchor);
        if (path === anchor.pointer.path) continue;
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => parts.background.run(announce), PAUSE_MS).unref();
      }
    });
  }

  /** Takes the whole list, and forgets what is no longer in it. */
  of<Item extends { anchor: Anchor; disclosed?: readonly string[] }>(items: Item[]): [Item, DescribedPointer][] {
    const earlier = this.#known;
    this.#known = new Map();
    return items.map((item) => {
      const entry = earlier.get(item.anchor) ?? this.#describe(item.anchor, item.disclosed);
      this.#known.set(item.anchor, entry);
      return [item, entry.described];
    });
  }

  /** Ahead of `of`. */
  prepare({ anchor, disclosed }: { anchor: Anchor; disclosed?: readonly string[] }): DescribedPointer {
    const entry = this.#known.get(anchor) ?? this.#describe(anchor, disclosed);
    this.#known.set(anchor, entry);
    return entry.described;
  }

  #describe(anchor: Anchor, disclosed?: readonly string[]) {
    const { cardFiles, locator, resolver } = this.#parts;
    const { pointer, isLost } = anchor;
    const loss = anchor.loss && { ...anchor.loss, words: anchor.loss.words.slice(0, MOST_WORDS_SHOWN).toWellFormed() };
    if (isLost) {
      const { code, message } = refusalOf(anchor);
      const link = unlessRefused(() => locator.linkOf(pointer)) ?? "";
      const failure = { code, message };
      return { described: { pointer, link, label: labelOf(pointer), excerpt: "", size: 0, failure, loss }, paths: [] };
    }
    const target = pointer.kind === "cards" ? unlessRefused(() => locator.locate(pointer)) : undefined;
    const cards = target ? [...(target.cards ?? []), ...cardFiles.regionsUnder(target).map(({ card }) => card)] : [];
    return cardFiles.atOnce(() => {
      const shown = cards.flatMap((card) => cardFiles.fileOf(pointer.path, card)?.path ?? []);
      return { described: { ...resolver.describe(pointer, disclosed), loss }, paths: [pointer.path, ...shown] };
    });
  }
}
