import { unlessRefused } from "../../model/errors.ts";
import { threadLines } from "../../model/remark.ts";
import type { REMARK_REQUESTS } from "../../model/wire/attention.ts";
import { retryIfOvertaken } from "../../workspace/documents/planning.ts";
import { personAct } from "../../workspace/log/act.ts";
import { dataUrlOf } from "../../workspace/media/data-url.ts";
import { isFinished, isQueued, type Remark } from "../../workspace/pointing/remarks.ts";
import { textOfParts } from "../../workspace/pointing/resolver.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { gatedPath } from "./documents.ts";
import type { Handlers } from "./handler.ts";

/** For an agent that has none of our tools, so it names the file and quotes the place. */
function asText({ queue, resolver }: Pick<Workspace, "queue" | "resolver">, remark: Remark): string {
  const { pointer, isLost, loss } = remark.anchor;
  const options = { disclosed: remark.disclosed, headings: queue.namesHeadings(remark) };
  const read = isLost ? undefined : unlessRefused(() => resolver.resolve(pointer, options));
  const words = read && pointer.kind !== "whole" ? textOfParts(read.parts.slice(1, -1)).trimEnd() : "";
  const title = `${pointer.path}: ${read?.label ?? loss?.what ?? "It cannot be read."}`;
  return [title, ...(words ? [words.replace(/^/gm, "> ")] : []), ...threadLines(remark)].join("\n");
}

export const remarkRequests: Handlers<typeof REMARK_REQUESTS> = {
  "remark.reply": ({ id, text, pictures, rewording, callId }, { workspace }) =>
    workspace.remarks.reply(id, text, callId, pictures, rewording),
  "remark.addPicture": ({ data }, { workspace }) => workspace.remarkPictures.add(Buffer.from(data, "base64")),
  "remark.picture": async ({ id }, { workspace }) => dataUrlOf(await workspace.remarkPictures.get(id)),
  "remark.close": ({ ids }, { workspace }) => workspace.remarks.close(ids),
  "remark.reopen": ({ id }, { workspace }) => workspace.remarks.reopen(id),

  "remark.apply": ({ id, callId }, { workspace: { access, documents, places, remarks } }) => {
    if (!documents.savedBy(callId))
      retryIfOvertaken(() => {
        const edit = places.replacing(remarks.get(id));
        access.locate(edit.path, { agent: false, write: true });
        return documents.write(personAct("replacement", callId), [edit]);
      });
    remarks.markApplied(id);
    // It asks nothing more of an agent.
    if (!remarks.get(id).note.trim() && isQueued(remarks.get(id))) remarks.close([id]);
  },

  "remark.change": ({ id }, { workspace }) => workspace.places.compare(workspace.remarks.get(id)) ?? null,

  "remark.ranges": ({ path: given }, { workspace }) => {
    const path = gatedPath(workspace, given);
    const here = workspace.remarks
      .all()
      .filter((remark) => remark.anchor.pointer.path === path && !remark.anchor.isLost && !isFinished(remark));
    const snapshot = workspace.documents.read(path);
    const ranges = here.flatMap(({ id, anchor: { pointer } }) => {
      const range =
        pointer.kind !== "removed" && unlessRefused(() => workspace.locator.locateIn(snapshot, pointer).range);
      return range ? { id, ...range } : [];
    });
    return { version: snapshot.version, ranges };
  },

  "remark.text": ({ ids }, { workspace }) =>
    workspace.secrets.scrub(
      ids.map((id, index) => `${index + 1}. ${asText(workspace, workspace.remarks.get(id))}`).join("\n\n"),
    ),
};
