import { findLinks } from "../model/link.ts";
import type { Pointer } from "../model/pointer.ts";
import type { ToolResult } from "../model/tool.ts";
import { MOST_LINKS } from "../workspace/anchors/links.ts";
import { Call, type Caller } from "../workspace/desk/call.ts";
import type { Desk } from "../workspace/desk/desk.ts";
import type { Remark } from "../workspace/pointing/remarks.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { serve } from "./dispatch.ts";
import {
  admitPointer,
  fenceParts,
  linkParts,
  newsParts,
  openPageLine,
  sentParts,
  verdictParts,
  withinBudget,
} from "./handlers/prompt.ts";

const BUDGET = 48_000;
const NEWS_BYTES = 8000;

/** What travels with a message from the drawer, in the user's role (P6). It passes the fence and leaves a receipt. */
export function messageContext(
  workspace: Workspace,
  caller: Caller,
  message: { text: string; pointers: Pointer[]; remarks?: Remark[] },
): Promise<ToolResult> {
  const links = findLinks(message.text).slice(0, MOST_LINKS);
  const sent = [...(caller.sent ?? []), ...message.pointers, ...workspace.locator.pointersIn(message.text)];
  const { background, log, secrets } = workspace;
  background.run(() => {
    log.conversations.beginTurn(
      caller.conversation,
      crypto.randomUUID(),
      secrets.scrubTyped(message.text.slice(0, 4000)),
    );
  });
  function* producing(desk: Desk) {
    const admit = withinBudget(desk, BUDGET, { pictures: true });
    const open = openPageLine(desk) ?? (caller.page ? "The open page is not yours to read." : "No page is open.");
    const attached = new Set(message.pointers.map((pointer) => desk.linkOf(pointer)));
    const pointed = [
      ...message.pointers.flatMap((pointer) => [
        "",
        "Attached by the person:",
        ...admitPointer(desk, pointer, admit, () => desk.queue.readSent(pointer, message.remarks)),
      ]),
      ...linkParts(
        desk,
        links.filter((link) => !attached.has(link)),
        admit,
      ),
    ];
    const answers = desk.reviews.answers();
    const verdicts = answers.flatMap((answer) => [
      "",
      ...verdictParts(desk, answer),
      ...sentParts(desk, answer.remarks, admit),
    ]);
    const news = yield* newsParts(desk, NEWS_BYTES, answers[0]?.receipt);
    return { parts: [open, ...fenceParts(desk, admit, pointed), ...verdicts, ...pointed, ...news] };
  }
  const produce = (desk: Desk) => desk.inSlices(() => producing(desk));
  return serve(new Call(workspace, { ...caller, sent }, "message"), () => ({ kind: "read", limit: Infinity, produce }));
}
