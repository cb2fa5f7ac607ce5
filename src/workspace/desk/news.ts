import { cardSummary } from "../../model/board/card.ts";
import { describeBoardChange } from "../../model/board/change.ts";
import type { Card } from "../../model/board/types.ts";
import { composeAll, mapRange, touches } from "../../model/change/map.ts";
import { invertChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { KINDS, kindOfPath } from "../../model/kinds.ts";
import { convertRange } from "../../model/page/endings.ts";
import { describeChange, type Receipt } from "../../model/receipt.ts";
import { type Range, withLineFeeds } from "../../model/text.ts";
import type { Work } from "../../model/work.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Documents } from "../documents/documents.ts";
import type { Extent } from "../kinds/extent.ts";
import { BUSY_ACT } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import { boardChangeOf, patchOf, type Step } from "../log/steps.ts";
import type { Reach } from "./reach.ts";

interface Parts {
  documents: Documents;
  log: ChangeLog;
}

const MOST_DOCUMENTS = 10;
const MOST_PLACES = 3;
const MOST_CARDS = 8;
const EXCERPT = 80;
const RUNS_TO_A_PAUSE = 100;

const excerpt = (text: string) => {
  const shown = withLineFeeds(text).trim();
  return JSON.stringify(shown.length > EXCERPT ? `${shown.slice(0, EXCERPT).toWellFormed()}…` : shown);
};

/** What one reader may know of history. */
interface Viewer {
  parts: Parts;
  reach: Reach;
  concerns(path: DocumentPath): boolean;
  /** Undefined if the gate refuses it. */
  readable(path: DocumentPath): Extent | undefined;
  /** The steps of a page, from `oldest` on, that changed the part of it that may be read. */
  inside(path: DocumentPath, oldest: Step): ReadonlySet<number>;
}

function stepsInside({ documents, log }: Parts, path: DocumentPath, plain: Range[], oldest: Step): Set<number> {
  const text = unlessRefused(() => documents.find(path))?.text ?? "";
  let ranges = plain.map((range) => convertRange(text, range, "raw"));
  const inside = new Set<number>();
  for (const step of ranges.length > 0 ? log.steps.recent(oldest.document ?? 0, oldest.id - 1) : []) {
    if (step.patch === null) break;
    const back = invertChange(patchOf(step));
    if (ranges.some((range) => touches(back, range))) inside.add(step.id);
    ranges = ranges.flatMap((range) => mapRange(range, back) ?? []);
  }
  return inside;
}

/** The words themselves are given only where the whole page may be read: older text may never have been inside. */
function describeRun(
  { parts: { log }, reach, readable, inside, concerns }: Viewer,
  run: Step[],
  summary: string,
  { ownWork, isBrief }: { ownWork: boolean; isBrief: boolean },
): string | undefined {
  const [first] = run;
  const today = first && (log.heads.byId(first.document ?? 0)?.path ?? first.path);
  if (!first || today === undefined) return undefined;
  const path = isInTrash(today) ? (first.moved_from ?? first.path) : today;
  const extent = readable(path);
  if (!extent || extent.isNone || isInTrash(path) || !concerns(path)) return undefined;
  if (first.moved_from !== null)
    return `${path} ${isInTrash(first.moved_from) || reach.readable(first.moved_from).isAll ? summary : "moved"}`;

  const items = run.flatMap((step) => boardChangeOf(step) ?? []).filter(({ id }) => extent.hasId(id));
  if (items.length > 0) {
    const cards = items.filter(({ on }) => on === "card");
    const more = cards.length > MOST_CARDS ? ", …" : "";
    const names = cards
      .slice(0, MOST_CARDS)
      .map(({ id, before, after }) =>
        after || !before || !extent.isAll ? id : `${id} ${excerpt(cardSummary(before as unknown as Card))}`,
      );
    return `${path} ${describeBoardChange(items)}${names.length > 0 ? ` (${[...new Set(names)].join(", ")}${more})` : ""}`;
  }
  if (!extent.isAll)
    return ownWork || run.some(({ id }) => inside(path, first).has(id)) ? `${path} changed` : undefined;
  // A drawing's own text holds more than an agent is given of it, such as deleted elements.
  const hasWords = !isBrief && first.board === null && KINDS[kindOfPath(path)].parts.includes("whole");
  if (!hasWords || first.before === null || run.at(-1)?.after === null || run.some((step) => step.obstacle))
    return `${path} ${summary}`;
  const places = composeAll(run.map(patchOf)).filter((hunk) => hunk.remove.trim() || hunk.insert.trim());
  const words = places
    .slice(0, MOST_PLACES)
    .map(({ remove, insert }) =>
      [remove.trim() && `−${excerpt(remove)}`, insert.trim() && `+${excerpt(insert)}`].filter(Boolean).join(" "),
    );
  return `${path} ${summary}${words.length > 0 ? `: ${words.join(", ")}${places.length > MOST_PLACES ? ", …" : ""}` : ""}`;
}

const authorOf = ({ conversation }: Receipt, reader: string) => {
  if (conversation.id === reader) return "you";
  if (conversation.kind === "person") return "the person";
  return conversation.kind === "outside" ? "an outside program" : `another agent (${conversation.client})`;
};

/**
 * Gives each receipt as a line for an agent, less all that it may not see, or undefined when that leaves nothing. Ask
 * for the oldest first.
 */
export function receiptDescriber(
  parts: Parts,
  reach: Reach,
  reader: string,
  { only, concerns }: { only?: DocumentPath } & Pick<Viewer, "concerns">,
) {
  const found = new Map<DocumentPath, Set<number>>();
  const inside = (path: DocumentPath, oldest: Step) => {
    const steps = found.get(path) ?? stepsInside(parts, path, reach.readable(path).ranges, oldest);
    found.set(path, steps);
    return steps;
  };
  // Each branch switch names the same files again.
  const extents = new Map<DocumentPath, Extent | undefined>();
  const readable = (path: DocumentPath) => {
    if (!extents.has(path))
      extents.set(
        path,
        unlessRefused(() => reach.readable(path)),
      );
    return extents.get(path);
  };
  return (receipt: Receipt) => describeReceipt({ parts, reach, readable, inside, concerns }, receipt, reader, only);
}

function* describeReceipt(
  viewer: Viewer,
  receipt: Receipt,
  reader: string,
  only?: DocumentPath,
): Work<string | undefined> {
  const { log } = viewer.parts;
  const { reach } = viewer;
  const head = `receipt=${receipt.id} ${new Date(receipt.at).toISOString().slice(0, 19)}Z ${authorOf(receipt, reader)}${receipt.duringCommand ? " or another program" : ""}`;
  const isOwn = (id: number) => (id === receipt.id ? receipt : log.receipts.get(id))?.conversation.id === reader;
  if (receipt.kind === "note") {
    const isShared = !reach.boundsReads && receipt.pointers.every(({ path }) => reach.readable(path).isAll);
    return isShared || isOwn(receipt.id) ? `${head} noted: ${receipt.note?.replace(/\s+/g, " ")}` : undefined;
  }
  if (receipt.kind !== "change") {
    // Who else looked at a file that is partly outside would tell of the part outside.
    if (only === undefined || !(reach.readable(only).isAll || isOwn(receipt.id))) return undefined;
    // A refused call may name any tool at all, so its name is the caller's own text.
    const what = receipt.refusal ? `was refused (${receipt.refusal.code})` : `(${receipt.tool})`;
    return `${head} ${what}: ${only} ${receipt.kind === "read" ? "read" : "named"}`;
  }
  const today = only && log.mentions.todaysPath(only);
  const isOfFile = ([step]: Step[]) => step && (log.heads.byId(step.document ?? 0)?.path ?? step.path) === today;
  const runs = yield* log.steps.readingRuns(receipt.id);
  const { undoes, undoesParts, redoes } = receipt;
  const others = [undoes, redoes, undoesParts].flatMap((ids) => ids ?? []);
  const ownWork = isOwn(receipt.id) || others.some(isOwn);
  const lines: string[] = [];
  let count = 0;
  for (const [index, run] of runs.entries()) {
    if (index % RUNS_TO_A_PAUSE === RUNS_TO_A_PAUSE - 1) yield;
    if (!(only === undefined || runs.length === 1 || isOfFile(run))) continue;
    // Past the first few they are only counted, and a branch switch may have thousands.
    if (!describeRun(viewer, run, "", { ownWork, isBrief: true }) || ++count > MOST_DOCUMENTS) continue;
    const change = receipt.changes[index] ?? log.receipts.summaries(receipt.id, receipt.tool, 1, index).changes[0];
    const isBrief = receipt.tool === BUSY_ACT.tool;
    const line = change && describeRun(viewer, run, describeChange(change), { ownWork, isBrief });
    if (line) lines.push(line);
  }
  if (lines.length === 0) return undefined;
  const named = (ids?: number[]) => ids && `receipt ${ids.map((id) => (isOwn(id) ? `${id} (yours)` : id)).join(", ")}`;
  const which = [named(undoes ?? redoes), undoesParts && `part of ${named(undoesParts)}`].filter(Boolean).join(" and ");
  const how = receipt.duringCommand ? `while ${receipt.tool} ran` : receipt.tool;
  // A change's note is for the person: it may name files that this reader must not know of.
  const verb = others.length > 0 ? `${redoes ? "redid" : "undid"} ${which}` : `(${how})`;
  const more = count > MOST_DOCUMENTS ? `; and ${count - MOST_DOCUMENTS} more documents` : "";
  const standing = receipt.undoneBy ? ` [undone by receipt ${receipt.undoneBy}]` : "";
  return `${head} ${verb}: ${lines.join("; ")}${more}${standing}`;
}
