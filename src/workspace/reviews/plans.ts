import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffText } from "../../model/change/diff.ts";
import { groupByLines, linesOf } from "../../model/change/lines.ts";
import type { DocumentPath } from "../../model/document.ts";
import { orNothing, Refusal, unlessRefused } from "../../model/errors.ts";
import { CLAUDE_CODE, PLANS_FOLDER } from "../../model/own-tools.ts";
import type { Conversation } from "../../model/receipt.ts";
import type { PlanAnswer, PlanCall } from "../../model/wire/conversation.ts";
import type { Access } from "../access/access.ts";
import { versionOf } from "../disk/disk.ts";
import type { Documents } from "../documents/documents.ts";
import type { Queue } from "../pointing/queue.ts";
import { LONGEST_CALL_MS, type ReviewRequest, type Reviews, viewOf } from "./reviews.ts";
import type { Waking } from "./waking.ts";

interface Parts {
  access: Access;
  documents: Documents;
  queue: Queue;
  reviews: Reviews;
  waking: Waking;
}

const WORDS_IN_NAME = 4;
const DAY_MS = 24 * 3600_000;

/** Named by its first line. */
function pathOf(text: string, key: string): DocumentPath {
  const title = /\S.*/.exec(text)?.[0].toLowerCase() ?? "";
  const words = title.match(/[\p{L}\p{M}\p{N}]{1,12}/gu) ?? ["plan"];
  return `${PLANS_FOLDER}/${[...words.slice(0, WORDS_IN_NAME), versionOf(key).slice(0, 6)].join("-")}.md`;
}

/** What the person made of the plan's copy, as the lines that went and came. */
export function editsTo(before: string, after: string): string[] {
  const marked = (mark: string, lines: string) => lines.match(/.+/g)?.map((line) => `${mark} ${line}`) ?? [];
  return groupByLines(before, diffText(before, after)).flatMap((group) => {
    const lines = linesOf(before, group);
    return [...marked("-", lines.before), ...marked("+", lines.after)];
  });
}

/** Brings the plan of a client's plan mode to the desk. It lies outside the project, if in a file at all, so we copy it. */
export class Plans {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Waits for the person, and hands nothing over. Asked again with the same `key`, it keeps their edits. */
  async review(
    conversation: Conversation,
    { key, text }: Pick<PlanCall, "key" | "text">,
    { show, signal }: { show(path: DocumentPath): void; signal?: AbortSignal },
  ): Promise<PlanAnswer> {
    const { documents, queue, reviews, waking } = this.#parts;
    await queue.tabs.back;
    let review = reviews.plansOf(conversation.id).find(({ plan }) => plan?.key === key);
    if (!review) {
      if (!queue.tabs.isAnyOpen || signal?.aborted) return { outcome: "none" };
      review = this.#ask(conversation, key, text);
      show(viewOf(review));
    }
    // Codex puts its own question only once its hook has ended, and a wake can bring it the remarks later.
    if (!review.plan?.isApprovedHere && waking.reaches(conversation.id)) return { outcome: "none" };

    const why = await reviews.wait(review, signal);
    const { verdict, path = "" } = reviews.find(review.id) ?? {};
    if (verdict?.decision === "changes") return { outcome: "revise", sent: [] };
    if (Array.isArray(why)) return { outcome: "revise", sent: why };
    if (why === "nothing" && review.plan?.isApprovedHere && Date.now() < review.call.until) return { outcome: "again" };
    if (verdict?.decision !== "approved" || reviews.subjectOf(review).hasMovedOn(verdict)) return { outcome: "none" };
    const now = documents.read(path).text;
    return { outcome: "approved", edited: now === text ? undefined : now };
  }

  #ask(conversation: Conversation, key: string, text: string): ReviewRequest {
    const { access, documents, reviews } = this.#parts;
    for (const earlier of reviews.plansOf(conversation.id)) reviews.end(earlier);
    const path = reviews.planUnderWay(conversation.id) ?? pathOf(text, key);
    const { path: found, real } = access.locate(path, { agent: false, write: true });
    if (found !== path) throw new Refusal("INVALID", `${PLANS_FOLDER} is a link, so no plan is copied there.`);
    mkdirSync(join(real, ".."), { recursive: true });
    orNothing(() => writeFileSync(join(real, "../.gitignore"), "*\n", { flag: "wx" }));
    // Under a name of its own, so that the copy is not among the conversation's changes to review or undo.
    const author = { ...conversation, id: `plan:${conversation.id}`, client: `${conversation.client} (plan mode)` };
    const before = unlessRefused(() => documents.find(path))?.text ?? "";
    documents.write({ conversation: author, tool: "plan" }, [{ path, text: diffText(before, text) }]);
    const isApprovedHere = conversation.client === CLAUDE_CODE;
    const call = { until: Date.now() + (isApprovedHere ? DAY_MS : LONGEST_CALL_MS) };
    return reviews.ask({ conversation, path, call, plan: { key, text, isApprovedHere } }).review;
  }
}
