import { hash } from "node:crypto";
import { diffText } from "../../model/change/diff.ts";
import { stretchRange } from "../../model/change/map.ts";
import type { Version } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { hasRegions, KINDS } from "../../model/kinds.ts";
import type { Mark } from "../../model/marks.ts";
import { toPlainChange, toRawChange } from "../../model/page/endings.ts";
import { type Pointer, rangeOf } from "../../model/pointer.ts";
import type { Thread } from "../../model/remark.ts";
import { withLineFeeds } from "../../model/text.ts";
import type { Anchor } from "../anchors/anchors.ts";
import type { Locator } from "../anchors/locator.ts";
import { versionOf } from "../disk/disk.ts";
import type { Documents } from "../documents/documents.ts";
import type { Picture, Target } from "../kinds/kind.ts";
import type { Edit } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import { type CardFiles, MANY_FILE_CARDS } from "./card-files.ts";
import { refusalOf } from "./descriptions.ts";
import type { RemarkPictures } from "./remark-pictures.ts";
import { firstPicture, type Resolver, textOfParts } from "./resolver.ts";

interface Parts {
  cardFiles: CardFiles;
  documents: Documents;
  locator: Locator;
  log: ChangeLog;
  remarkPictures: RemarkPictures;
  resolver: Resolver;
}

/** A remark's place at one moment. It is kept with the remark, so history's limits do not take it (R1). */
export interface Written {
  pointer: Pointer;
  /** Absent when it is too long to keep. */
  text?: string;
  digest: string;
  /** For a file that is not text: its version, and the id of the kept picture of the place. */
  version?: Version;
  crop?: string;
}

interface Placed {
  anchor: Anchor;
  disclosed: string[];
  written?: Written;
}

const LONGEST_KEPT = 100_000;
const MANY_ITEMS = 1000;

export const takesLongToRead = ({ cards = [], extent }: Target): boolean =>
  extent.ids.size > MANY_ITEMS || cards.filter(({ type }) => type === "file").length > MANY_FILE_CARDS;

/** What stands at remarks' places, and what stood there. It passes no gate. */
export class Places {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** As it is now. */
  written(remark: Placed): Written {
    const { text, cards } = this.#contentOf(remark);
    const { pointer } = remark.anchor;
    const version = this.#versionSeenAt(pointer);
    // A card may also have been moved or coloured.
    const digest = hash("sha1", text + JSON.stringify(cards ?? version ?? ""), "base64url");
    return { pointer, text: text.length <= LONGEST_KEPT ? text : undefined, digest, version };
  }

  /** For a new remark. History keeps no large file, so a place that is seen and not read is kept as a picture. */
  keep(remark: Placed & { written: Written }, marks?: Mark[]): Written {
    // The picture can only be of the file as it is now.
    const isOld = remark.written.version && remark.written.version !== this.#versionSeenAt(remark.anchor.pointer);
    const written = isOld ? this.written(remark) : remark.written;
    const { pointer, version } = written;
    const picture = version && unlessRefused(() => this.pictureOf(pointer, marks));
    if (!picture) return written;
    const crop = versionOf(JSON.stringify([this.#seenAt(pointer), version, marks]));
    this.#parts.remarkPictures.keep(crop, picture.picture());
    return { ...written, crop };
  }

  pictureOf(pointer: Pointer, marks?: Mark[]): Picture | undefined {
    const seen = this.#seenAt(pointer);
    return seen && firstPicture(this.#parts.resolver.resolve(seen, { marks }));
  }

  /** The place itself if it is in a picture or a PDF, or the part of a picture that its frame is drawn around. */
  #seenAt(pointer: Pointer): Pointer | undefined {
    const { cardFiles, locator } = this.#parts;
    if (pointer.kind !== "cards") return hasRegions(pointer.path) ? pointer : undefined;
    return unlessRefused(() => cardFiles.regionsUnder(locator.locate(pointer))[0]?.pointer);
  }

  #versionSeenAt(pointer: Pointer): Written["version"] {
    const seen = this.#seenAt(pointer);
    return seen && unlessRefused(() => this.#parts.documents.find(seen.path))?.version;
  }

  /** The place when the remark was written, and now. Undefined when the first was not kept. */
  compare(remark: Placed): { before: string; after: string } | undefined {
    const before = remark.written?.text;
    if (before === undefined) return undefined;
    return { before, after: remark.anchor.isLost ? this.#inPlaceOf(remark) : this.#contentOf(remark).text };
  }

  /** The edit that puts a remark's replacement in. It refuses if the passage no longer says what the person saw (P9). */
  replacing(remark: Placed & Thread): Edit {
    const { anchor, replacement, written, isApplied } = remark;
    if (replacement === undefined) throw new Refusal("INVALID", "That remark has no replacement.");
    if (anchor.isLost) throw refusalOf(anchor);
    const { snapshot, range } = this.#parts.locator.locate(anchor.pointer);
    if (!range || !KINDS[snapshot.kind].editable) throw new Refusal("READ_ONLY", `${snapshot.path} cannot be edited.`);
    if (this.written(remark).digest !== written?.digest) {
      const cause = isApplied ? "The replacement has been applied." : "The passage has changed since the remark.";
      throw new Refusal("CONFLICT", cause, "Edit it as it stands now.");
    }
    const change = diffText(anchor.words, withLineFeeds(replacement));
    const shifted = change.map((hunk) => ({ ...hunk, at: hunk.at + range.from }));
    return { path: snapshot.path, base: snapshot.version, text: toRawChange(snapshot.text, shifted) };
  }

  #contentOf({ anchor: { pointer, isLost, words }, disclosed }: Placed): Pick<Target, "cards"> & { text: string } {
    if (isLost) return { text: "" };
    if (pointer.kind === "passage" || pointer.kind === "section") return { text: words };
    const { locator, resolver } = this.#parts;
    const read = () => {
      const target = locator.locate(pointer);
      // The first line has the version, and the last one counts the rest of the document.
      return { text: textOfParts(resolver.read(target, { disclosed }).parts.slice(1, -1)), cards: target.cards };
    };
    return unlessRefused(read) ?? { text: "" };
  }

  /** What was written where a lost passage stood. It is only shown to the person: nothing acts on it (P9). */
  #inPlaceOf({ anchor: { pointer } }: Placed): string {
    const { documents, log } = this.#parts;
    const today = unlessRefused(() => documents.find(pointer.path));
    if (!today || pointer.kind !== "passage" || !pointer.version) return "";
    const past = log.past(today, pointer.version);
    if (!past) return "";
    const { text, plain } = past.snapshot;
    const { from, to } = stretchRange(rangeOf(plain, pointer), toPlainChange(text, past.change));
    return today.plain.slice(from, to);
  }
}
