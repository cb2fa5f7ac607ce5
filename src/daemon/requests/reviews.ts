import { Refusal } from "../../model/errors.ts";
import type { REVIEW_REQUESTS } from "../../model/wire/reviews.ts";
import { COMMAND } from "../installation.ts";
import type { Handlers } from "./handler.ts";

export const reviewRequests: Handlers<typeof REVIEW_REQUESTS> = {
  "review.list": (_, { workspace }) => workspace.reviews.list(),

  "review.decide": ({ id, decision, note = "", callId, version, through }, { workspace, tab }) => {
    // Commands and scripts hold the person's token too, but have shown the person nothing (R2).
    if (!tab.isInBrowser) throw new Refusal("READ_ONLY", "A verdict is given only in the app.", `Run \`${COMMAND}\`.`);
    const toWake = workspace.reviews.decide(id, { decision, note: note.trim(), callId }, { version, through });
    if (toWake) workspace.waking.wake(toWake).catch(console.error);
  },

  "queue.send": (_, { workspace }) => ({ isAwaited: workspace.reviews.send() }),
  "queue.wake": (_, { workspace }) => workspace.waking.forQueue(),

  "waking.get": (_, { workspace }) => ({ wakesCodex: workspace.waking.wakesCodex }),
  "waking.set": ({ wakesCodex }, { workspace }) => {
    workspace.waking.wakesCodex = wakesCodex;
    workspace.events.emit("waking.changed", { wakesCodex });
  },
};
