import { Refusal, unlessRefused } from "../../model/errors.ts";
import type { ATTENTION_REQUESTS } from "../../model/wire/attention.ts";
import { linksIn } from "../../workspace/anchors/links.ts";
import { dataUrlOf } from "../../workspace/media/data-url.ts";
import { textOfParts, withLateText } from "../../workspace/pointing/resolver.ts";
import { inSlices, mapping } from "../../workspace/slices.ts";
import { gatedPath } from "./documents.ts";
import type { Handlers } from "./handler.ts";

export const attentionRequests: Handlers<typeof ATTENTION_REQUESTS> = {
  "pane.report": ({ pane, path, selection, used }, { workspace, tab }) => {
    const shown = path === null ? undefined : unlessRefused(() => gatedPath(workspace, path));
    workspace.attention.report(
      tab.id,
      pane,
      shown ?? null,
      selection && shown && selection.path === path ? { ...selection, path: shown } : null,
      used,
    );
  },

  "pointer.locate": ({ pointer }, { workspace }) => {
    const target = workspace.locator.locate(pointer);
    const { path, version } = target.snapshot;
    return target.range ? { path, version, range: target.range } : { path, version, ids: [...target.extent.ids] };
  },

  "pointer.preview": async ({ pointer, remark: id }, { workspace }) => {
    const remark =
      id === undefined
        ? workspace.remarks.all().findLast((item) => JSON.stringify(item.anchor.pointer) === JSON.stringify(pointer))
        : workspace.remarks.get(id);
    const target = workspace.locator.locate(remark?.anchor.pointer ?? pointer);
    const disclosed = remark?.disclosed ?? workspace.cardFiles.closedFilesOf(target);
    const headings = remark && workspace.queue.namesHeadings(remark);
    const read = workspace.resolver.read(target, { disclosed, headings, marks: remark?.marks });
    const boundsReads = workspace.fence.isUp && !workspace.fence.writesOnly;
    const parts = await withLateText([
      ...read.parts,
      ...(remark ? workspace.remarkPictures.partsOf(remark, { boundsReads }) : []),
    ]);
    const text = workspace.secrets.scrub(textOfParts(parts));
    return { text, size: text.length, images: parts.filter((part) => typeof part !== "string").length };
  },

  "pointer.picture": async ({ pointer }, { workspace }) => {
    const picture = workspace.places.pictureOf(pointer);
    if (!picture) throw new Refusal("NOT_FOUND", "There is no picture of that.");
    return dataUrlOf(await picture.picture());
  },

  "pointer.words": ({ pointer }, { workspace }) => {
    const { snapshot, range } = workspace.locator.locate(pointer);
    return range ? snapshot.plain.slice(range.from, range.to) : "";
  },

  "pointer.parse": ({ text }, { workspace }) => linksIn(text).map((link) => workspace.locator.pointerOf(link)),

  "pointer.offer": ({ pointers }, { workspace }) => workspace.offers.add(pointers),

  "pointer.removed": ({ path, text, line }, { workspace }) =>
    workspace.locator.removed.add(gatedPath(workspace, path), text, line),

  "queue.get": (_, { workspace, tab }) => {
    // The app asks for it on each new connection, after all that it had kept.
    if (tab.isInBrowser) tab.onClose(workspace.queue.tabs.arrive(tab.id));
    return workspace.queue.state();
  },
  "queue.add": ({ pointers, ...remark }, { workspace }) =>
    inSlices(
      (function* () {
        const renamed = yield* mapping(pointers, (pointer) => workspace.locator.renamed(pointer));
        yield* workspace.queue.adding(renamed, { ...remark, byPerson: true });
      })(),
    ),
  "queue.note": ({ id, note }, { workspace }) => workspace.remarks.setNote(id, note),
  "queue.pictures": ({ id, pictures }, { workspace }) => workspace.remarks.setPictures(id, pictures),
  "queue.remove": ({ ids }, { workspace }) => workspace.remarks.withdraw(ids),
  "queue.resend": ({ id }, { workspace }) => workspace.remarks.resend(id),
  "queue.address": ({ recipient }, { workspace }) => workspace.queue.address(recipient),

  "fence.get": (_, { workspace }) => workspace.fence.state(),
  "fence.set": ({ pointers, writesOnly }, { workspace }) => inSlices(workspace.fence.setting(pointers, { writesOnly })),
  "fence.switch": ({ writesOnly }, { workspace }) => workspace.fence.switch({ writesOnly }),
  "fence.narrow": ({ conversation }, { workspace }) =>
    workspace.fence.narrow(conversation, workspace.queue.recipients().conversations),
  "fence.lift": (_, { workspace }) => workspace.fence.lift(),
};
