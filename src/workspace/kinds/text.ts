import { firstLine } from "../../model/board/card.ts";
import { tallyLines } from "../../model/change/lines.ts";
import { reverting } from "../../model/change/revert.ts";
import { applyChange } from "../../model/change/text.ts";
import { fileName } from "../../model/document.ts";
import { documentName, KINDS } from "../../model/kinds.ts";
import { noSuchPart } from "../../model/link.ts";
import { findSection, readingHeadings, titleOf } from "../../model/page/outline.ts";
import { describeLines, type Pointer, passageOf, type ReadScope } from "../../model/pointer.ts";
import type { Range } from "../../model/text.ts";
import { codePassages } from "../passages/code-passages.ts";
import { pagePassages, withLinks } from "../passages/page-passages.ts";
import { auditText } from "./audit.ts";
import { quoted } from "./card-text.ts";
import { Extent } from "./extent.ts";
import type { Editing, Handler, Target } from "./kind.ts";
import { decodeUtf8, NotText, Snapshot } from "./snapshot.ts";

function targetOf(snapshot: Snapshot, pointer: Pointer, range: Range, scope: ReadScope, label: string): Target {
  const read = () => {
    const text = snapshot.plain.slice(range.from, range.to);
    return {
      scope,
      label,
      excerpt: firstLine(text.replace(/^#+ .*\n(?=\s*\S)/, "")),
      parts: [text],
      seen: [pointer],
      served: { characters: text.length },
      leftOut: { characters: snapshot.plain.length - text.length },
    };
  };
  return { snapshot, pointer, range, extent: pointer.kind === "whole" ? Extent.ALL : new Extent([range]), read };
}

const allOf = ({ plain }: Snapshot): Range => ({ from: 0, to: plain.length });

export const textEditing: Editing = {
  by: "text",
  empty: "",
  tally: ({ before, text }) => tallyLines(before?.text ?? "", text),
  *undoing({ back, today, ...since }) {
    const { change, overlaps } = yield* reverting(back, since, today.text);
    return { change, overlaps, result: new Snapshot(today.path, applyChange(today.text, change), "") };
  },
};

export const textHandler: Handler = {
  decode(path, bytes) {
    if (bytes.includes(0)) throw new NotText(path, bytes);
    return decodeUtf8(path, bytes);
  },

  find(snapshot, pointer, follow) {
    const { path, kind, version, plain } = snapshot;
    if (pointer.kind === "whole") return targetOf(snapshot, pointer, allOf(snapshot), "page", KINDS[kind].label);
    if (pointer.kind === "section") {
      const { from, to } = findSection(plain, pointer.heading);
      return targetOf(snapshot, pointer, { from, to }, "section-only", `Section${quoted(pointer.heading.at(-1))}`);
    }
    if (pointer.kind !== "passage") throw noSuchPart(path, kind);
    const range = follow(pointer);
    const today = passageOf(path, version, plain, range);
    return targetOf(snapshot, today, range, "passage-only", describeLines(today));
  },

  audit: auditText,

  readWhole: ({ path, plain }, extent) => (extent.isAll ? { text: plain, seen: { kind: "whole", path } } : undefined),

  passages: (snapshot, { isAll, ranges }) =>
    (isAll ? [allOf(snapshot)] : ranges).flatMap((range) =>
      codePassages(fileName(snapshot.path), snapshot.plain, range),
    ),

  passageAt: ({ path, version, plain }, spot) =>
    "from" in spot
      ? { text: plain.slice(spot.from, spot.to), pointer: passageOf(path, version, plain, spot) }
      : undefined,

  editing: textEditing,
};

export const pageHandler: Handler = {
  ...textHandler,
  decode: decodeUtf8,
  structure: { neededFor: ["section"], reading: ({ plain }) => readingHeadings(plain) },
  passages({ path, plain }, extent) {
    if (extent.isAll) return withLinks(pagePassages(documentName(path), plain), plain);
    return extent.ranges.flatMap(({ from, to }) =>
      pagePassages(documentName(path), plain.slice(from, to)).map(({ spot, ...passage }) => ({
        ...passage,
        spot: { from: from + spot.from, to: from + spot.to },
      })),
    );
  },
  readWhole(snapshot, extent, names) {
    const whole = textHandler.readWhole(snapshot, extent, names);
    return whole && { ...whole, title: titleOf(snapshot.path, snapshot.plain) };
  },
};
