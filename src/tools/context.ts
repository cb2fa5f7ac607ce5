import { KINDS, kindOfPath } from "../model/kinds.ts";
import { findLinks } from "../model/link.ts";
import type { Pointer } from "../model/pointer.ts";
import type { ToolResult } from "../model/tool.ts";
import { MOST_LINKS } from "../workspace/anchors/links.ts";
import { Call, type Caller } from "../workspace/desk/call.ts";
import type { Desk } from "../workspace/desk/desk.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { serve } from "./dispatch.ts";
import type { Part } from "./handler.ts";
import { documentText } from "./handlers/files.ts";
import { linkParts, openPageLine, withinBudget } from "./handlers/prompt.ts";

const BUDGET = 48_000;
const MOST_NEWS = 12;

function attachmentParts(desk: Desk, pointer: Pointer): Part[] {
  if (pointer.kind === "whole" && !KINDS[kindOfPath(pointer.path)].parts.includes("whole"))
    return [documentText(desk, desk.readWhole(pointer))];
  return desk.queue.readSent(pointer).parts;
}

/** What travels with a message from the drawer, in the user's role (P6). It passes the fence and leaves a receipt. */
export function messageContext(
  workspace: Workspace,
  caller: Caller,
  message: { text: string; pointers: Pointer[] },
): Promise<ToolResult> {
  const links = findLinks(message.text).slice(0, MOST_LINKS);
  const sent = [...(caller.sent ?? []), ...message.pointers, ...workspace.locator.pointersIn(message.text)];
  const { background, log, secrets } = workspace;
  background.run(() => {
    secrets.refresh();
    log.conversations.beginTurn(caller.conversation, crypto.randomUUID(), secrets.scrub(message.text));
  });
  const produce = (desk: Desk) => {
    const admit = withinBudget(BUDGET, { pictures: true });
    const parts: Part[] = [
      openPageLine(desk) ?? (caller.page ? "The open page is not yours to read." : "No page is open."),
    ];
    if (desk.boundsWrites) parts.push(`The person has fenced you to: ${desk.fenceLinks().join(" ")}`);
    const attached = new Set(message.pointers.map((pointer) => desk.linkOf(pointer)));
    for (const pointer of message.pointers) {
      const content = attachmentParts(desk, pointer);
      const tool = pointer.kind === "whole" ? `file_read on ${pointer.path}` : `link_read on ${desk.linkOf(pointer)}`;
      parts.push("", "Attached by the person:", ...admit(content, `Call ${tool} for all of it.`).parts);
    }
    parts.push(
      ...linkParts(
        desk,
        links.filter((link) => !attached.has(link)),
        admit,
      ),
    );
    const news = desk.history.news({ byPeople: true });
    const older = news.lines.length > MOST_NEWS ? ` (the last ${MOST_NEWS}; receipt_list has the rest)` : "";
    if (news.lines.length > 0) parts.push("", `Changed since your last turn${older}:`, ...news.lines.slice(-MOST_NEWS));
    return { parts: [...parts, { whenServed: news.markRead }] };
  };
  return serve(new Call(workspace, { ...caller, sent }, "message"), () => ({ kind: "read", limit: Infinity, produce }));
}
