import { diffing } from "../../model/change/diff.ts";
import { tallyLines } from "../../model/change/lines.ts";
import { stretchRange } from "../../model/change/map.ts";
import { applyChange, type TextChange } from "../../model/change/text.ts";
import { type DocumentPath, fileName, type Version } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { documentName, KINDS, kindOfPath } from "../../model/kinds.ts";
import { hasLink } from "../../model/link.ts";
import { plainText, toRawChange } from "../../model/page/endings.ts";
import { findSection } from "../../model/page/outline.ts";
import { type PatchEdit, type PatchScope, planningPatch, replacesScope } from "../../model/page/patch.ts";
import { type Pointer, passageOf } from "../../model/pointer.ts";
import { describeTally } from "../../model/tally.ts";
import { countLineBreaks, type Range, withLineFeeds } from "../../model/text.ts";
import type { Work } from "../../model/work.ts";
import { linksIn } from "../anchors/links.ts";
import { NO_FILE } from "../disk/disk.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import { checkEditable, checkSize, type Snapshot } from "../kinds/snapshot.ts";
import type { Call } from "./call.ts";
import type { Reach } from "./reach.ts";
import { locateWithin, onlyPart, twinHint } from "./reading.ts";

export interface PageEdited {
  path: DocumentPath;
  summary: string;
  line: string;
}

export function notFound(call: Call, path: DocumentPath): Refusal {
  const reach = call.reach();
  const twin = twinHint(call, path);
  if (twin) return new Refusal("NOT_FOUND", `${path} does not exist.`, twin);
  const near = call.parts.tree
    .find(documentName(path), { limit: 20 })
    .filter((entry) => entry.kind !== "folder" && !reach.readable(entry.path).isNone)
    .slice(0, 3);
  const nextStep = near.length > 0 ? `Did you mean ${near.map((entry) => entry.path).join(" or ")}?` : "See file_list.";
  return new Refusal("NOT_FOUND", `${path} does not exist.`, nextStep);
}

function checkIsPage(path: DocumentPath, kind = kindOfPath(path)): void {
  const by = HANDLERS[kind].editing?.by;
  if (by === "items") throw new Refusal("INVALID", `${path} is a board.`, "Change it with canvas_edit.");
  if (!KINDS[kind].writtenByAgents)
    throw new Refusal("READ_ONLY", `${fileName(path)} is a ${kind}, which agents only read.`);
}

function checkIsWritten(snapshot: Snapshot): void {
  checkIsPage(snapshot.path, snapshot.kind);
  checkEditable(snapshot);
}

function checkVersion(snapshot: Snapshot, expected: Version | undefined): void {
  if (expected === undefined || expected === snapshot.version) return;
  const cause = `${snapshot.path} has changed since version ${expected.slice(0, 40)}, so nothing was written.`;
  throw new Refusal("CONFLICT", cause, "Read it again, then redo the edit.");
}

/** Beyond these, other calls are answered while it is planned. */
const LONG_PLAN = { edits: 16, characters: 64 * 1024 };

function summaryOf(plain: string, change: TextChange): string {
  const [first] = change;
  if (!first) return "nothing changed";
  return `${describeTally(tallyLines(plain, change))}, from line ${1 + countLineBreaks(plain, 0, first.at)}`;
}

export async function writePage(call: Call, given: string, content: string, expected?: Version): Promise<PageEdited> {
  const path = call.place(given, true);
  const pointer: Pointer = { kind: "whole", path };
  call.about(pointer);
  await call.approve(path);
  return call.planAndWrite(function* () {
    const reach = call.reach();
    if (!reach.patchable(path).isAll) throw onlyPart(call, reach, path, "change");
    checkIsPage(path);
    checkSize(path, content.length);
    const before = call.parts.documents.find(path);
    if (before) checkIsWritten(before);
    if (before && expected === undefined)
      throw new Refusal(
        "CONFLICT",
        `${path} already exists.`,
        "Read it and pass its version to replace it, or use file_patch.",
      );
    if (!before && expected !== undefined && expected !== "")
      throw new Refusal(
        "CONFLICT",
        `${path} has been deleted since you read it.`,
        "Leave out the version to make it anew.",
      );
    if (before) checkVersion(before, expected);
    const change = yield* diffing(before?.plain ?? "", before ? plainText(content) : content);
    const edit = { path, base: before?.version ?? NO_FILE, text: before ? toRawChange(before.text, change) : change };
    yield* call.parts.documents.foreseeWrite(edit);
    const { versions } = call.write([edit]);
    call.saw(pointer);
    const summary = before ? summaryOf(before.plain, change) : `created, ${describeTally(tallyLines("", change))}`;
    return { path, summary, line: call.closingLine(versions.get(path) ?? before?.version ?? NO_FILE, pointer) };
  }, content.length > LONG_PLAN.characters);
}

const isNoMatch = (error: unknown) => error instanceof Refusal && error.code === "NO_MATCH";

/** Text that is on the page but beside the link is no typing mistake. Only what may be read is searched for it. */
function* patchLinked(
  reach: Reach,
  { path, plain }: Snapshot,
  scope: PatchScope,
  edits: PatchEdit[],
): Work<TextChange> {
  try {
    return yield* planningPatch(plain, scope, edits);
  } catch (error) {
    if (!isNoMatch(error)) throw error;
    const readable = reach.readable(path);
    const olds = edits.flatMap(({ old }) => (old ? withLineFeeds(old) : []));
    const old = olds.find((each) => !plain.slice(scope.from, scope.to).includes(each)) ?? "";
    for (const { from, to } of readable.isAll ? [{ from: 0, to: plain.length }] : readable.ranges) {
      const at = old ? plain.slice(from, to).indexOf(old) : -1;
      if (at < 0) continue;
      const what = `\`old\`, on line ${1 + countLineBreaks(plain, 0, from + at)},`;
      if (!reach.writable(path).hasRange({ from: from + at, to: from + at + old.length }))
        throw reach.refusal(path, what);
      const cause = `${what} is not within the ${scope.kind} that the link names, so nothing was changed.`;
      throw new Refusal("NO_MATCH", cause, "If the person wants that changed too, pass the page's path.");
    }
    throw error;
  }
}

/** A plain path under a fence means the part of the page that is inside it. */
function* patchWithin(call: Call, snapshot: Snapshot, ranges: Range[], edits: PatchEdit[]) {
  const reach = call.reach();
  if (!edits.every((edit) => edit.old)) throw onlyPart(call, reach, snapshot.path, "change");
  const plans: { range: Range; change: TextChange }[] = [];
  for (const range of ranges) {
    try {
      plans.push({ range, change: yield* planningPatch(snapshot.plain, { ...range, kind: "passage" }, edits) });
    } catch (error) {
      if (!isNoMatch(error)) throw error;
    }
  }
  if (plans.length > 1)
    throw new Refusal("AMBIGUOUS", "`old` matches in more than one passage.", "Pass the passage's link as `path`.");
  if (plans[0]) return plans[0];
  if (!reach.readable(snapshot.path).isAll)
    throw reach.refusal(snapshot.path, "The text that this would change, if it is anywhere,");
  // The caller may read the whole page, so it may hear that its text is on none of it.
  yield* planningPatch(snapshot.plain, { from: 0, to: snapshot.plain.length, kind: "whole" }, edits);
  throw reach.refusal(snapshot.path, "Text that this would change");
}

export async function patchPage(
  call: Call,
  given: string,
  edits: PatchEdit[],
  expected?: Version,
): Promise<PageEdited> {
  const { parts, caller } = call;
  const links = hasLink(given) ? linksIn(given) : undefined;
  if (links && links.length > 1) throw new Refusal("INVALID", "`path` holds several links.", "Patch one at a time.");
  const linked = links && parts.locator.pointerOf(links[0]);
  const path = call.place(linked ? parts.access.realOf(linked.path) : given, true);
  const pointer: Pointer = { ...(linked ?? { kind: "whole" }), path };
  call.about(pointer);
  await call.approve(path);

  const characters = edits.reduce((sum, edit) => sum + edit.new.length + (edit.old?.length ?? 0), 0);
  const isLong = edits.length > LONG_PLAN.edits || characters > LONG_PLAN.characters;
  return call.planAndWrite(function* () {
    const reach = call.reach();
    const writable = reach.patchable(path);
    if (writable.isNone) throw reach.refusal(path);
    if (pointer.kind === "region") throw new Refusal("READ_ONLY", `onlythis only reads ${pointer.path}.`);
    if (pointer.kind === "removed")
      throw new Refusal(
        "INVALID",
        "Those lines are no longer in the file.",
        "To put them back, patch the file by its path.",
      );
    checkIsPage(path);
    const snapshot = parts.documents.find(path);
    if (!snapshot && pointer.kind === "whole") throw notFound(call, path);
    if (snapshot) checkIsWritten(snapshot);
    const isConfined = snapshot && pointer.kind === "whole" && !writable.isAll;
    const target = isConfined ? undefined : locateWithin(call, reach, pointer, writable);
    const before = target?.snapshot ?? snapshot;
    if (!before || (target && !target.range)) throw notFound(call, path);
    checkVersion(before, expected);

    const kind: PatchScope["kind"] = pointer.kind === "cards" ? "whole" : pointer.kind;
    if (target?.range && expected === undefined && edits.some(replacesScope)) {
      if (!linked && before.plain !== "")
        throw new Refusal(
          "INVALID",
          "An edit with no `old` would replace the whole page.",
          "Give `old`, `append`, or the page's `version`.",
        );
      if (parts.readLog.textIsStale(caller.conversation, before, pointer, target.range))
        throw new Refusal(
          "CONFLICT",
          `That ${kind === "whole" ? "page" : kind} has changed since you were given it.`,
          "Read the link again, then redo the edit.",
        );
    }
    const { range, change } = target?.range
      ? {
          range: target.range,
          change: yield* patchLinked(
            reach,
            before,
            { ...target.range, kind, isCode: KINDS[before.kind].source },
            edits,
          ),
        }
      : yield* patchWithin(call, before, writable.ranges, edits);
    const edit = { path, base: before.version, text: toRawChange(before.text, change) };
    yield* parts.documents.foreseeWrite(edit);

    const { versions } = call.write([edit]);
    const version = versions.get(path) ?? before.version;
    const after = stretchRange(range, change);
    const plain = applyChange(before.plain, change);
    const lostItsName = pointer.kind === "section" && !unlessRefused(() => findSection(plain, pointer.heading));
    const isPassage = (kind === "passage" || isConfined || lostItsName) && after.from < after.to;
    const result = isPassage ? passageOf(path, version, plain, after) : pointer;
    if (edits.some(replacesScope)) call.saw(result);
    return { path, summary: summaryOf(before.plain, change), line: call.closingLine(version, result) };
  }, isLong);
}
