import { Refusal } from "../../model/errors.ts";
import { findLinks } from "../../model/link.ts";
import { counted } from "../../model/text.ts";
import type { Desk } from "../../workspace/desk/desk.ts";
import type { Delivery } from "../../workspace/desk/queue.ts";
import { textOfParts } from "../../workspace/pointing/resolver.ts";
import type { Part } from "../handler.ts";
import { measure } from "../paging.ts";

/** Clients cut a hook's text at about 10,000 characters. The rest is for the lines around the content. */
const HOOK_BUDGET = 6500;
const HOOK_LINKS = 8;
const FRESH_MS = 10 * 60_000;
const OUTLINE_LINES = 8;

type Admit = (parts: Part[], howToGetAll: string) => { parts: Part[]; isWhole: boolean };

const isPicture = (part: Part) => typeof part === "object" && "picture" in part;

/** Content goes whole while there is room. After that it goes as an outline, with the way to get it all (P5). */
export function withinBudget(total: number, { pictures }: { pictures: boolean }): Admit {
  let budget = total;
  let picturesLeft = pictures ? 8 : 0;
  return (parts, howToGetAll) => {
    const text = textOfParts(parts);
    const { cost, length } = measure(text, budget);
    const count = parts.filter(isPicture).length;
    if (length === text.length) {
      budget -= cost;
      if (count > picturesLeft)
        return { parts: [text, `It has ${counted(count, "image")}, not shown here. ${howToGetAll}`], isWhole: false };
      picturesLeft -= count;
      return { parts, isWhole: true };
    }
    const [heading = "", ...lines] = text.slice(0, 200_000).split("\n");
    const marks = lines
      .filter((line) => /^(#{1,6} |\[\S+( in \S+)?\] )/.test(line))
      .slice(0, budget > 600 ? OUTLINE_LINES : 0);
    const outline = [heading.slice(0, 200), ...marks.map((line) => `  ${line.slice(0, 60).toWellFormed()}`)].join("\n");
    budget -= measure(outline).cost;
    return { parts: [outline, `Too big to include (${text.length} characters). ${howToGetAll}`], isWhole: false };
  };
}

export function deliveryParts({ read, note, byPerson, loss }: Delivery, index: number): Part[] {
  const content = read();
  const title = `${index > 0 ? "\n" : ""}Item ${index + 1}${byPerson ? "" : ", queued by an agent"}${note ? `. The person's note: ${note}` : ":"}`;
  if ("code" in content) return [title, `${content.code}: ${content.message} It stays queued.`];
  return [title, ...(loss ? [`Since it was queued: ${loss}`] : []), ...content.parts];
}

export function linkParts(desk: Desk, links: string[], admit: Admit): Part[] {
  return links.flatMap((link, index) => {
    try {
      const { parts } = desk.read(desk.pointerOf(link));
      return [
        "",
        `Link ${index + 1} in the message holds this, and only this:`,
        ...admit(parts, "Call link_read with that link.").parts,
      ];
    } catch (error) {
      if (error instanceof Refusal)
        return ["", `Link ${index + 1} in the message was not read. ${error.code}: ${error.message.slice(0, 400)}`];
      throw error;
    }
  });
}

export function openPageLine(desk: Desk): string | undefined {
  const page = desk.openPage();
  return (
    page &&
    `The person has ${desk.nameOf(page.path)}${page.title ? ` (“${page.title.slice(0, 200)}”)` : ""} open in onlythis; current_page_read reads it.`
  );
}

function queueParts(desk: Desk, admit: Admit): Part[] {
  const { audience } = desk.queue;
  const deliveries = audience === "other" ? [] : desk.queue.deliveries();
  const fresh = deliveries.filter(
    ({ byPerson, addedAt }) => audience === "me" && byPerson && Date.now() - addedAt < FRESH_MS,
  );
  const parts: Part[] = fresh.length > 0 ? ["", "The person queued this in onlythis for you:"] : [];
  let waiting = deliveries.length;
  for (const [index, delivery] of fresh.entries()) {
    const fitted = admit(deliveryParts(delivery, index), "It stays queued: call canvas_pull.");
    parts.push(...fitted.parts);
    if (!fitted.isWhole) break;
    parts.push({ whenServed: delivery.take });
    waiting--;
  }
  if (waiting > 0)
    parts.push(
      "",
      `The onlythis queue holds ${counted(waiting, "item")}; call canvas_pull if the person means ${waiting === 1 ? "it" : "them"}.`,
    );
  return parts;
}

/** What a client's prompt hook adds to the person's prompt. Nothing, when there is nothing to say. */
export function promptContext(desk: Desk, prompt: string): Part[] {
  const admit = withinBudget(HOOK_BUDGET, { pictures: false });
  const links = findLinks(prompt);
  const more = links.length > HOOK_LINKS ? ["", "The message has more links: read them with link_read."] : [];
  const parts = [
    openPageLine(desk) ?? "",
    ...linkParts(desk, links.slice(0, HOOK_LINKS), admit),
    ...more,
    ...queueParts(desk, admit),
  ];
  const first = parts.findIndex((part) => part !== "");
  return first < 0 ? [""] : parts.slice(first);
}
