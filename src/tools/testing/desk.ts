import { randomUUID } from "node:crypto";
import { diffText } from "../../model/change/diff.ts";
import { printLink } from "../../model/link.ts";
import { convertRange } from "../../model/page/endings.ts";
import { passageOf } from "../../model/pointer.ts";
import { textOf } from "../../model/tool.ts";
import { finish } from "../../model/work.ts";
import { carryingOut, undoOf } from "../../workspace/history/carry-out.ts";
import { personAct, TYPING } from "../../workspace/log/act.ts";
import { openTestWorkspace } from "../../workspace/testing/workspace.ts";
import { dispatch } from "../dispatch.ts";
import { answerHook } from "../own/hooks.ts";

const noBrowser = { showInBrowser: async () => ({ opened: false, url: "http://127.0.0.1:1/" }) };

export const card = (id, x, y, more = {}) => ({
  id,
  type: "text",
  text: `${id}word`,
  x,
  y,
  width: 100,
  height: 60,
  ...more,
});
export const frame = (id, x, y, width, height) => ({ id, type: "group", label: `${id}word`, x, y, width, height });

/** A real workspace, with agents that call tools through the dispatcher and a person who types and points. */
export function openTestDesk(files, options) {
  const project = openTestWorkspace(files, options);
  const agent = (name, { host = noBrowser, ...caller } = {}) => {
    const conversation = { id: name, kind: "mcp", client: name, startedAt: Date.now(), ...caller.conversation };
    return async (tool, args = {}, id = randomUUID()) => {
      const result = await dispatch(project.workspace, { id, tool, args, host, caller: { ...caller, conversation } });
      return { ...result, text: textOf(result), code: result.details.failure?.code, receipt: result.details.receipt };
    };
  };
  return Object.assign(project, {
    agent,
    /** A client with hooks. `use` is one call to a tool of its own, whose `effect` happens unless it is refused. */
    client(id, client = "claude-code") {
      const conversation = { id, kind: "mcp", client, startedAt: Date.now() };
      const hook = (event, release) =>
        answerHook(project.workspace, conversation, { cwd: project.projectRoot, ...event }, release);
      async function use(tool, input, effect = () => {}) {
        const call = { tool, input, call: randomUUID() };
        const before = await hook({ hook: "before", ...call });
        if (before.refuse) return before;
        await effect();
        return { ...before, ...(await hook({ hook: "after", ...call })) };
      }
      return { hook, use, call: agent(id, { conversation }) };
    },
    call: agent("first"),
    link: (pointer) => printLink(pointer, project.workspace.access.roots()),
    passageAt(path, raw) {
      const { version, text, plain } = project.workspace.documents.read(path);
      return passageOf(path, version, plain, convertRange(text, raw, "plain"));
    },
    passage(path, words) {
      const { version, plain } = project.workspace.documents.read(path);
      const from = plain.indexOf(words);
      return passageOf(path, version, plain, { from, to: from + words.length });
    },
    /** As the person. Gives the receipt. */
    type(path, old, replacement, tool = TYPING) {
      const { text } = project.workspace.documents.read(path);
      const change = diffText(
        text,
        text.replace(old, () => replacement),
      );
      return project.workspace.documents.write(personAct(tool), [{ path, text: change }]).receipt;
    },
    edit: (path, ...ops) => finish(project.workspace.documents.editingBoard(personAct("edit"), path, ops)).receipt,
    /** Without a pause. */
    undo(target, restore) {
      const { workspace } = project;
      const undo = undoOf(
        workspace,
        personAct("undo"),
        typeof target === "number" ? { receipt: target } : target,
        restore,
      );
      return finish(carryingOut(workspace, undo));
    },
    /** As another program. Gives the receipt that the next read leaves for it. */
    outside(path, content) {
      project.write(path, content);
      project.workspace.documents.find(path);
      return project.workspace.log.receipts.lastId();
    },
  });
}
