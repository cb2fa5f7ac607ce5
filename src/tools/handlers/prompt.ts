import { Refusal, unlessRefused } from "../../model/errors.ts";
import { KINDS, kindOfPath } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import { findLinks } from "../../model/link.ts";
import { WAKE_MESSAGE } from "../../model/own-tools.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import { threadLines } from "../../model/remark.ts";
import { counted } from "../../model/text.ts";
import type { Work } from "../../model/work.ts";
import type { Desk } from "../../workspace/desk/desk.ts";
import type { Delivery } from "../../workspace/desk/queue.ts";
import type { Answer } from "../../workspace/desk/reviews.ts";
import type { LateText } from "../../workspace/kinds/kind.ts";
import { isLate, type Resolved, textOfParts } from "../../workspace/pointing/resolver.ts";
import type { Part } from "../handler.ts";
import { measure, shortened } from "../paging.ts";
import { documentParts, fenceRule } from "./files.ts";

/** In bytes. The rest of a hook's limit is for the lines around the content. */
const HOOK_BUDGET = 6500;
const HOOK_NEWS_BYTES = 1500;
const PLAN_EDITS_BYTES = 3000;
const MOST_NEWS = 12;
const MOST_FENCED = 8;
const HOOK_LINKS = 8;
const FRESH_MS = 10 * 60_000;
const OUTLINE_LINES = 8;

const ANSWER_EACH = "Answer each remark with remark_reply.";

type Admit = (read: () => Part[], howToGetAll: string) => { parts: Part[]; isWhole: boolean };

const isPicture = (part: Part) => typeof part === "object" && "picture" in part;

/** With less room than this, text that is yet to be read is not worth starting on. */
const LEAST_LATE_BYTES = 400;
const CUT = "\n[Cut here, for lack of room. Call link_read with the link above for all of it.]";

function cutTo(bytes: number, late: LateText): Part {
  const text = async () => {
    const all = await late.text(bytes);
    return measure(all).cost <= bytes ? all : all.slice(0, measure(all, bytes - CUT.length).length) + CUT;
  };
  return { text, bytes };
}

/**
 * Content goes whole while there is room. After that it goes as an outline, with the way to get it all (P5), and does
 * not count as seen (W5).
 */
export function withinBudget(desk: Desk, total: number, { pictures }: { pictures: boolean }): Admit {
  let budget = total;
  let picturesLeft = pictures ? 8 : 0;
  return (read, howToGetAll) => {
    const { value: found, confirm } = desk.tentatively(read);
    const seen = { whenServed: confirm };
    const text = textOfParts(found);
    const { cost, length } = measure(text, budget);
    const count = found.filter(isPicture).length;
    // How long a PDF's text is will be known only later, so it is given a share of the room.
    const late = found.filter(isLate).length;
    const share = Math.floor(Math.min(budget - cost, total * 0.6) / Math.max(1, late));
    if (length === text.length && (late === 0 || share >= LEAST_LATE_BYTES)) {
      budget -= cost + late * share;
      const parts = found.map((part) => (isLate(part) ? cutTo(share, part) : part));
      if (count > picturesLeft)
        return {
          parts: [
            ...parts.filter((part) => typeof part === "string" || isLate(part)),
            `It has ${counted(count, "image")}, not shown here. ${howToGetAll}`,
            seen,
          ],
          isWhole: false,
        };
      picturesLeft -= count;
      return { parts: [...parts, seen], isWhole: true };
    }
    const [heading = "", ...lines] = text.slice(0, 200_000).split("\n");
    const marks = lines
      .filter((line) => /^(#{1,6} |\[\S+( in \S+)?\] )/.test(line))
      .slice(0, budget > 600 ? OUTLINE_LINES : 0);
    // Half a link could name something else.
    const title = heading.length > 300 ? heading.slice(0, 300).replace(/\S*$/, "…") : heading;
    const outline = [title, ...marks.map((line) => `  ${line.slice(0, 60).toWellFormed()}`)].join("\n");
    budget -= measure(outline).cost;
    return {
      parts: [outline, `Too big to include${late > 0 ? "" : ` (${text.length} characters)`}. ${howToGetAll}`],
      isWhole: false,
    };
  };
}

export function deliveryParts({ read, thread, byPerson, loss, pictures }: Delivery, index: number): Part[] {
  const content = read();
  const item = `${index > 0 ? "\n" : ""}Item ${index + 1}${byPerson ? "" : ", queued by an agent"}`;
  const title = thread ? `${item}, remark=${thread.id}. ${threadLines(thread).join("\n")}` : `${item}:`;
  if ("code" in content)
    return [title, `${content.code}: ${content.message}${thread ? "" : " It stays queued."}`, ...pictures];
  return [title, ...(loss ? [`Since it was queued: ${loss}`] : []), ...content.parts, ...pictures];
}

export function linkParts(desk: Desk, links: string[], admit: Admit): Part[] {
  return links.flatMap((link, index) => {
    try {
      return [
        "",
        `Link ${index + 1} in the message holds this, and only this:`,
        ...admit(() => desk.read(desk.pointerOf(link)).parts, "Call link_read with that link.").parts,
      ];
    } catch (error) {
      if (error instanceof Refusal)
        return ["", `Link ${index + 1} in the message was not read. ${error.code}: ${shortened(error.message, 400)}`];
      throw error;
    }
  });
}

export function openPageLine(desk: Desk): string | undefined {
  const page = desk.openPage();
  if (!page) return undefined;
  const how = page.isWhole ? "current_page_read reads it" : "you may read only the part that they gave you";
  return `The person has ${desk.nameOf(page.path)}${page.title ? ` (“${shortened(page.title, 200)}”)` : ""} open in onlythis; ${how}.`;
}

/** A whole board or drawing has no link that can be read, so it goes as its outline. */
export function admitPointer(desk: Desk, pointer: Pointer, admit: Admit, read: () => Resolved): Part[] {
  const isOutline = pointer.kind === "whole" && !KINDS[kindOfPath(pointer.path)].parts.includes("whole");
  const call =
    pointer.kind === "whole" ? `file_read on ${desk.nameOf(pointer.path)}` : `link_read on ${desk.linkOf(pointer)}`;
  const parts = () => (isOutline ? documentParts(desk, desk.readWhole(pointer)) : read().parts);
  return admit(parts, `Call ${call} for all of it.`).parts;
}

/** The caller's fence with its content, less what `others`, the rest of the same message, already gives. */
export function fenceParts(desk: Desk, admit: Admit, others: Part[]): Part[] {
  if (!desk.boundsWrites) return [];
  const given = new Set(
    others.flatMap((part) => (typeof part === "string" ? findLinks(part.split("\n", 1)[0] ?? "") : [])),
  );
  const fenced = desk.fenced();
  const parts = fenced.slice(0, MOST_FENCED).flatMap((pointer) => {
    const link = desk.linkOf(pointer);
    const read = () => admitPointer(desk, pointer, admit, () => desk.read(pointer));
    return (given.has(link) ? undefined : unlessRefused(read)) ?? link;
  });
  if (fenced.length === 0) parts.push("Nothing: what it held is gone. Ask the person to set it again, or to lift it.");
  if (fenced.length > MOST_FENCED)
    parts.push(`And ${fenced.length - MOST_FENCED} more; roots_describe lists them all.`);
  return ["", fenceRule(desk), ...parts];
}

/** What people did since the caller's last turn. The newest go, as many as fit in `bytes`. */
export function* newsParts(desk: Desk, bytes: number, reviewedFrom?: ReceiptId): Work<Part[]> {
  const { lines, since, markRead } = yield* desk.history.news({ byPeople: true, reviewedFrom });
  let room = bytes;
  const shown = lines
    .slice(-MOST_NEWS)
    .map((line) => shortened(line, bytes))
    .toReversed()
    .filter((line) => {
      room -= Buffer.byteLength(line);
      return room >= 0;
    })
    .toReversed();
  const older =
    lines.length > shown.length ? ` (the last ${shown.length}; receipt_list with since=${since} has all)` : "";
  const title = `Changed since your last turn${older}. Build on these, and do not bring back what was undone:`;
  return [...(shown.length > 0 ? ["", title, ...shown] : []), { whenServed: markRead }];
}

/** Long names and notes can pass the budget. What is left out here is not marked as served, and the client cuts nothing. */
function withinHookLimit(parts: Part[]): Part[] {
  let room: number = LIMITS.hookBytes;
  const over = parts.findIndex((part) => {
    if (typeof part === "string") room -= Buffer.byteLength(part) + 1;
    else if ("bytes" in part) room -= part.bytes ?? 0;
    return room < 0;
  });
  if (over < 0) return parts;
  const how = "roots_describe gives any fence, canvas_pull the queue, and receipt_list what has changed";
  return [...parts.slice(0, over), `[Cut here, for lack of room: ${how}.]`];
}

/** As many as fit, each taken off the queue once it is served. */
function fittedParts(deliveries: Delivery[], admit: Admit): { parts: Part[]; taken: number } {
  const parts: Part[] = [];
  for (const [index, delivery] of deliveries.entries()) {
    const fitted = admit(() => deliveryParts(delivery, index), "It stays queued: call canvas_pull.");
    parts.push(...fitted.parts);
    if (!fitted.isWhole) return { parts, taken: index };
    parts.push({ whenServed: delivery.take });
  }
  return { parts, taken: deliveries.length };
}

const deliveriesFor = (desk: Desk) => (desk.queue.audience === "other" ? [] : desk.queue.deliveries());

/** The remarks that the person sent with a verdict or with Send, less those that have left the queue since. */
export function sentParts(desk: Desk, ids: number[], admit: Admit, howToAnswer = ANSWER_EACH): Part[] {
  const deliveries = ids.length > 0 ? deliveriesFor(desk).filter(({ id }) => ids.includes(id)) : [];
  if (deliveries.length === 0) return [];
  const { parts, taken } = fittedParts(deliveries, admit);
  const left = deliveries.length - taken;
  const how = deliveries.some(({ thread }) => thread) ? ["", howToAnswer] : [];
  return ["", ...parts, ...(left > 0 ? [`${counted(left, "item")} did not fit: call canvas_pull.`] : []), ...how];
}

const REVISE =
  "The links name a copy of the plan: revise your own, with any replacements that they suggest, and present it again.";

/** In plan mode Claude Code asks in its terminal before any tool that is not read-only, even one that is allowed. */
const ANSWER_IN_PLAN =
  "The new plan is your answer: say in it why, where you do not follow a remark. Call remark_reply only after plan mode.";

const ANSWER_AFTER_PLAN = "Once plan mode has ended, answer each remark with remark_reply.";

function editParts(edits: string[]): Part[] {
  const text = edits.join("\n");
  const { length } = measure(text, PLAN_EDITS_BYTES);
  const cut = length < text.length ? ["[They edited more than fits here. Ask them for the rest.]"] : [];
  return text ? ["They edited the plan:", text.slice(0, length), ...cut] : [];
}

/** It never says “Approved”: only the client's own answer ends plan mode, and the terminal may have given another. */
function planParts({ decision, note, remarks, take }: Answer, edits: string[], isSent = false): Part[] {
  const said = [...(note ? [`The person says: ${note}`] : []), ...editParts(edits)];
  const title =
    decision === "changes"
      ? `The person has read your plan in onlythis, and requests changes. ${REVISE}`
      : isSent
        ? `The person is reading your plan in onlythis, and sent this, with no verdict. ${REVISE}`
        : said.length + remarks.length > 0 &&
          "The person has read your plan in onlythis, and adds this to their answer.";
  return [...(title ? [title, ...said] : []), { whenServed: take }];
}

/** What the person said of the caller's plan. `sent` are the remarks of a Send that came with no verdict. */
export function planAnswer(desk: Desk, sent: number[]): Part[] {
  const answer = desk.reviews.answers().find(({ edits }) => edits);
  if (!answer?.edits) return [""];
  const said = planParts(answer, answer.edits, sent.length > 0);
  const admit = withinBudget(desk, HOOK_BUDGET - Buffer.byteLength(textOfParts(said)), { pictures: false });
  const how = answer.decision === "changes" || sent.length > 0 ? ANSWER_IN_PLAN : ANSWER_AFTER_PLAN;
  return withinHookLimit([...said, ...sentParts(desk, [...answer.remarks, ...sent], admit, how), ""]);
}

/** It starts with “Approved” only if what the person approved is what is there now (R2). */
export function verdictParts(desk: Desk, answer: Answer): Part[] {
  if (answer.edits) return planParts(answer, answer.edits);
  const { decision, note, path, isOutdated, take } = answer;
  const subject = path === undefined ? "your changes" : desk.nameOf(path);
  const title = {
    approved: isOutdated
      ? `No verdict on ${subject} now: the person approved an earlier version. Call review_request again.`
      : `Approved: ${subject}.`,
    changes: `Changes requested: ${subject}. Make them, then call review_request again.`,
    dismissed: `No verdict: the person dismissed the review of ${subject}. Ask them how to go on.`,
  }[decision];
  return [title, ...(note ? [`The person says: ${note}`] : []), { whenServed: take }];
}

function queueParts(desk: Desk, admit: Admit, sent: number[], isWake: boolean): Part[] {
  const { audience } = desk.queue;
  const deliveries = deliveriesFor(desk).filter(({ id }) => !sent.includes(id));
  const fresh = deliveries.filter(
    ({ byPerson, addedAt }) => audience === "me" && (isWake || (byPerson && Date.now() - addedAt < FRESH_MS)),
  );
  const fitted = fittedParts(fresh, admit);
  const parts = fresh.length > 0 ? ["", "The person queued this in onlythis for you:", ...fitted.parts] : [];
  if (fresh.slice(0, fitted.taken).some(({ thread }) => thread)) parts.push("", ANSWER_EACH);
  const waiting = deliveries.length - fitted.taken;
  if (waiting > 0)
    parts.push(
      "",
      `The onlythis queue holds ${counted(waiting, "item")}; call canvas_pull if the person means ${waiting === 1 ? "it" : "them"}.`,
    );
  return parts;
}

/** What a client's prompt hook adds to the person's prompt. Nothing, when there is nothing to say. */
export function* promptContext(desk: Desk, prompt: string, plan?: string): Work<Part[]> {
  const admit = withinBudget(desk, HOOK_BUDGET, { pictures: false });
  const links = findLinks(prompt);
  const which = desk.boundsReads ? "those that are inside the fence" : "them";
  const more = links.length > HOOK_LINKS ? ["", `The message has more links: read ${which} with link_read.`] : [];
  const isWake = prompt === WAKE_MESSAGE;
  // It has gone some other way meanwhile, and the hook then calls the turn off.
  if (isWake && desk.reviews.answers().length + deliveriesFor(desk).length === 0) return [""];
  desk.reviews.closePlan(plan);
  const answers = desk.reviews.answers();
  const verdicts = answers.flatMap((answer) => [
    ...(answer.edits ? [] : ["", "A review that you asked for:"]),
    ...verdictParts(desk, answer),
  ]);
  const sent = answers.flatMap(({ remarks }) => remarks);
  const linked = linkParts(desk, links.slice(0, HOOK_LINKS), admit);
  const pointed = [...sentParts(desk, sent, admit), ...linked, ...more, ...queueParts(desk, admit, sent, isWake)];
  const news = yield* newsParts(desk, HOOK_NEWS_BYTES, answers[0]?.receipt);
  if (desk.boundsWrites) yield;
  const fence = fenceParts(desk, admit, pointed);
  const parts = [openPageLine(desk) ?? "", ...fence, ...verdicts, ...news, ...pointed];
  const first = parts.findIndex((part) => typeof part === "string" && part !== "");
  // Marks run also when there is nothing to say.
  const said = parts.filter((part, index) => part !== "" || (first >= 0 && index > first));
  return withinHookLimit(first < 0 ? ["", ...said] : said);
}
