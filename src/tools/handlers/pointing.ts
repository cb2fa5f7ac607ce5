import { Refusal, toFailure } from "../../model/errors.ts";
import { counted } from "../../model/text.ts";
import { linksIn } from "../../workspace/anchors/links.ts";
import type { Desk } from "../../workspace/desk/desk.ts";
import type { Delivery } from "../../workspace/desk/queue.ts";
import { type Resolved, textOfParts, withLateText } from "../../workspace/pointing/resolver.ts";
import { FEW, mapping, type Work } from "../../workspace/slices.ts";
import type { pointingTools } from "../definitions/pointing.ts";
import type { Handlers, Output, Part } from "../handler.ts";
import { documentOutput } from "./files.ts";
import { deliveryParts, promptContext } from "./prompt.ts";

async function readQueue(desk: Desk, { take, batch }: { take: boolean; batch?: string }): Promise<Output> {
  await desk.queue.settled();
  const at = batch ? Number(batch) : Date.now();
  const partsOf = (delivery: Delivery, index: number): Part[] => [
    ...deliveryParts(delivery, index),
    ...(take ? [{ whenServed: delivery.take }] : []),
  ];
  const items = await desk.inSlices(() =>
    mapping(desk.queue.audience === "other" ? [] : desk.queue.deliveries(batch ? at : undefined, at), partsOf),
  );
  if (desk.queue.audience === "other")
    return "The person has addressed the queue to another conversation, so nothing was taken. They can change that in its panel.";
  if (items.length === 0)
    return "The queue is empty. The person fills it with Add to chat, on a passage, cards or a frame.";
  return { parts: items.flat(), resume: String(at) };
}

function sumOf(counts: Record<string, number>[]): Record<string, number> {
  const sum: Record<string, number> = {};
  for (const [name, count] of counts.flatMap(Object.entries)) sum[name] = (sum[name] ?? 0) + count;
  return sum;
}

/** What `onlythis read --json` prints. Several links take the widest of their scopes. */
function auditOf(desk: Desk, all: Resolved[]): Record<string, unknown> {
  const text = textOfParts(all.flatMap(({ parts }) => parts));
  const scopes = ["page", "section-only", "region-only", "frame-only", "cards-only", "passage-only"] as const;
  const audits = all.map(({ audit }) => audit);
  return {
    readScope: scopes.find((scope) => all.some((each) => each.scope === scope)),
    promptableText: desk.conversation.kind === "shell" ? text : undefined,
    links: all.map(({ link, scope }) => ({ link, readScope: scope })),
    scopeAudit: {
      served: sumOf(audits.map(({ served }) => served)),
      leftOut: sumOf(audits.map(({ leftOut }) => leftOut)),
      outsideTextIncluded: audits.some((audit) => audit.outsideTextIncluded),
      fallbackToDocumentRead: audits.some((audit) => audit.fallbackToDocumentRead),
    },
    // The resolver has no way from a part to its document (P2).
    leakGuards: { documentReadFallbackAllowed: false, ...desk.secretsIn(text) },
  };
}

/** It gives an error and does not throw one, since nobody is waiting for it yet. */
async function readLink(desk: Desk, link: string, image?: boolean): Promise<Resolved | Error> {
  try {
    const read = desk.read(desk.pointerOf(link), { image });
    return { ...read, parts: await withLateText(read.parts) };
  } catch (error) {
    return error as Error;
  }
}

function* readingLinks(desk: Desk, links: string[], image?: boolean): Work<Promise<Resolved | Error>[]> {
  const reads = [];
  for (const link of links) {
    if (links.length > FEW) yield;
    yield* desk.tracing(link);
    reads.push(readLink(desk, link, image));
  }
  return reads;
}

function ageOf(time: number): string {
  const seconds = Math.round((Date.now() - time) / 1000);
  if (seconds < 120) return counted(seconds, "second");
  return seconds < 7200 ? counted(Math.round(seconds / 60), "minute") : counted(Math.round(seconds / 3600), "hour");
}

export const pointingHandlers: Handlers<typeof pointingTools> = {
  canvas_pull: (_, { desk, resume }) => readQueue(desk, { take: true, batch: resume }),

  canvas_peek: (_, { desk }) => readQueue(desk, { take: false }),

  canvas_enqueue: ({ nodes, board }, { desk }) => {
    const ids = [...new Set(nodes.map(({ id }) => id))];
    desk.queue.add(desk.boardPath(board), ids);
    return `Queued ${counted(ids.length, "card")}.`;
  },

  link_read: async ({ link, image }, { desk }) => {
    const resolved: Resolved[] = [];
    const failures: Refusal[] = [];
    const reads = await desk.inSlices(() => readingLinks(desk, linksIn(link), image));
    const parts: Part[][] = [];
    for (const [index, read] of (await Promise.all(reads)).entries()) {
      if (index > 0) parts.push([""]);
      if (read instanceof Error && !(read instanceof Refusal)) throw read;
      if (read instanceof Refusal) failures.push(read);
      else resolved.push(read);
      parts.push(
        read instanceof Refusal ? [`${read.code}: link ${index + 1} was not read. ${read.message}`] : read.parts,
      );
    }
    if (resolved.length === 0) throw failures[0];
    return {
      parts: parts.flat(),
      details: {
        ...auditOf(desk, resolved),
        version: resolved[0]?.version,
        ...(failures.length > 0 && { failures: failures.map(toFailure) }),
      },
    };
  },

  current_page_read: (_, { desk }) => documentOutput(desk, desk.readOpenPage()),

  selection_read: (_, { desk, resume }) => {
    const { resolved, selectedAt } = desk.readSelection();
    // A later page must start with the same words as the first did.
    const age = resume?.replace("-", " ") ?? (selectedAt === undefined ? undefined : ageOf(selectedAt));
    return {
      parts: [age ? `Selected ${age} ago.` : "Selected when the message was sent.", ...resolved.parts],
      details: { version: resolved.version },
      resume: age?.replace(" ", "-"),
    };
  },

  reference_open: ({ link }, { desk }) => `Shown to the person: ${desk.linkOf(desk.reveal(desk.placeAt(link)))}`,

  knowledge_query: async (request, { desk }) => {
    const { hits, notes } = await desk.search(request);
    const cited = hits.map(({ pointer, headings, snippet }) => ({
      link: desk.linkOf(pointer),
      path: desk.nameOf(pointer.path),
      headings,
      snippet,
    }));
    const lines = cited.map(
      ({ link, path, headings, snippet }, index) =>
        `${index + 1}. ${[path, ...headings].join(" › ")}\n   ${snippet}\n   ${link}`,
    );
    const where = desk.boundsReads ? " inside the fence" : "";
    const none = `Nothing${where} matches. Search goes by words, not meaning: try others that the text might use.`;
    const details = { hits: cited, notes, citations: hits.map(({ pointer }) => pointer) };
    return { parts: [...notes, ...(lines.length > 0 ? lines : [none])], details };
  },

  async prompt_context({ prompt, plan }, { desk }) {
    await desk.queue.settled();
    return { parts: await desk.inSlices(() => promptContext(desk, prompt, plan)) };
  },
};
