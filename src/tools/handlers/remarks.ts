import { threadLines } from "../../model/remark.ts";
import { counted } from "../../model/text.ts";
import type { remarkTools } from "../definitions/remarks.ts";
import type { Handlers, Part } from "../handler.ts";

export const remarkHandlers: Handlers<typeof remarkTools> = {
  async remark_list({ path }, { desk }) {
    await desk.queue.settled();
    const parts = desk.remarks
      .list(path)
      .flatMap(({ thread, place, pictures, take }, index): Part[] => [
        `${index > 0 ? "\n" : ""}remark=${thread.id} ${place}`,
        ...threadLines(thread),
        ...pictures,
        { whenServed: take },
      ]);
    return parts.length > 0 ? { parts } : "No open remarks.";
  },

  remark_reply({ replies }, { desk }) {
    const { store, unanswered } = desk.remarks.answer(replies);
    const left = unanswered.length > 0 ? ` Not yet answered: ${unanswered.map((id) => `remark=${id}`).join(" ")}` : "";
    return { parts: [{ whenServed: store }, `Answered ${counted(replies.length, "remark")}.${left}`] };
  },

  remark_add: ({ link, text }, { desk }) => `remark=${desk.remarks.open(desk.placeAt(link), text)}`,

  remark_apply: async ({ id }, { desk }) => `Applied remark=${id}.\n${await desk.remarks.apply(id)}`,
};
