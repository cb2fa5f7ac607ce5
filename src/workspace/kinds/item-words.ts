import type { Board } from "../../model/board/board.ts";
import { readableName } from "../../model/board/content/title.ts";
import {
  type BoardChange,
  CARD_KEYS,
  type Card,
  EDGE_KEYS,
  type Fields,
  type ItemChange,
} from "../../model/board/types.ts";
import { COLOR_NAMES } from "../../model/paint/palette.ts";
import type { ItemView } from "../../model/wire/history.ts";
import { quoted } from "./card-text.ts";

/** What a change to these keys is called. */
const DEEDS: [deed: string, keys: string[]][] = [
  ["edited", ["text", "title"]],
  ["relabelled", ["label"]],
  ["pointed elsewhere", ["file", "subpath", "url"]],
  ["shown another way", ["type", "plain", "media"]],
  ["moved", ["x", "y"]],
  ["resized", ["width", "height"]],
  ["reconnected", ["fromNode", "toNode"]],
  ["rerouted", ["fromSide", "toSide"]],
  ["given other arrowheads", ["fromEnd", "toEnd"]],
];

const colourName = (color: unknown) =>
  new Map(Object.entries(COLOR_NAMES)).get(String(color))?.toLowerCase() ?? String(color);

/** Another program's keys. We have no words for them, so an update shows them as they are. */
const foreignKeys = (on: ItemChange["on"], fields: Fields) =>
  Object.keys(fields).filter((key) => !(on === "card" ? CARD_KEYS : EDGE_KEYS).has(key));

function deedsOf({ on, before, after }: ItemChange): string {
  if (!after) return "removed";
  if (!before) return after.color ? `added, in ${colourName(after.color)}` : "added";
  const deeds = DEEDS.flatMap(([deed, keys]) => (keys.some((key) => key in after) ? deed : []));
  if ("color" in after) deeds.push(after.color ? `coloured ${colourName(after.color)}` : "left without colour");
  if (foreignKeys(on, after).length > 0) deeds.push("changed");
  // `Intl.ListFormat` would load megabytes of locale data for this.
  return deeds.length > 1 ? `${deeds.slice(0, -1).join(", ")} and ${deeds.at(-1)}` : deeds.join("");
}

function wordsOf(on: ItemChange["on"], fields: Fields | null, isUpdate: boolean): string {
  if (!fields) return "";
  const { title, label, file, subpath, url, text } = fields;
  const source = `${file ?? ""}${String(subpath ?? "").replace(/&v=\w+$/, "")}`;
  const foreign = foreignKeys(on, isUpdate ? fields : {}).flatMap((key) =>
    fields[key] === null ? [] : `${key}: ${JSON.stringify(fields[key])}`,
  );
  return [title, label, source, url, text, ...foreign]
    .flatMap((part) => (typeof part === "string" && part.trimEnd()) || [])
    .join("\n");
}

/** The words that an item's change took away, and those that it wrote. */
export const wordsChangedBy = ({ on, before, after }: ItemChange) => ({
  remove: wordsOf(on, before, !!after),
  insert: wordsOf(on, after, !!before),
});

/** Says each item of a change as a person would. Its cards are named as `board` has them, or else as they went. */
export function itemTeller(board: Board, change: BoardChange): (item: ItemChange) => ItemView {
  const whole = new Map(
    change.flatMap(({ on, id, before, after }) => (before && after ? [] : [[on + id, before ?? after]])),
  );
  const cardOf = (id: unknown) => board.cards.get(String(id)) ?? (whole.get(`card${id}`) as Card | undefined);
  const nameOf = (id: unknown) => {
    const card = cardOf(id);
    return quoted(card && readableName(card));
  };
  return (item) => {
    const { on, id, before, after } = item;
    const { fromNode, toNode } = { ...(on === "edge" && board.edges.get(id)), ...(after ?? before) };
    const name =
      on === "edge"
        ? `Edge${nameOf(fromNode)} →${nameOf(toNode)}`
        : `${cardOf(id)?.type === "group" ? "Frame" : "Card"}${nameOf(id)}`;
    const ids = on === "edge" ? [fromNode, toNode] : [id];
    return {
      label: `${name} ${deedsOf(item)}`,
      cards: after ? ids.flatMap((each) => (typeof each === "string" && board.cards.has(each) ? each : [])) : [],
      before: wordsOf(on, before, !!after),
      after: wordsOf(on, after, !!before),
    };
  };
}
