import { COMMAND } from "../../workspace/command.ts";
import type { reviewTools } from "../definitions/reviews.ts";
import type { Handlers } from "../handler.ts";
import { newsParts, planAnswer, sentParts, verdictParts, withinBudget } from "./prompt.ts";

/** In bytes. With the verdict and its note they fit one result, since this tool has no next page. */
const REMARKS_BYTES = 13_000;
const NEWS_BYTES = 3000;

const AGAIN = "call review_request again";

export const reviewHandlers: Handlers<typeof reviewTools> = {
  async review_request({ path, message }, { desk, host }) {
    await desk.queue.settled();
    const { review, view } = desk.reviews.ask(path, message);
    // A sign-in link in the answer would let the agent give the verdict itself (R2).
    if (view !== undefined && !(await host.showInBrowser(view, { mayCarryTicket: false })).opened)
      return `Still waiting. No browser could be opened: ask the person to run \`${COMMAND}\`, and ${AGAIN}.`;
    const why = await desk.reviews.wait(review);
    if (why === "replaced") return "Still waiting. Your later call has taken over, and will get the verdict.";
    if (why === "stopped")
      return `No verdict yet: the person has stopped onlythis. The review stays open. Only if they ask, ${AGAIN}.`;
    return desk.inSlices(function* () {
      const admit = withinBudget(desk, REMARKS_BYTES, { pictures: true });
      const [answer] = desk.reviews.answers(review.id);
      const sent = answer?.remarks ?? why;
      if (typeof sent === "string") return `Still waiting. This is not approval: ${AGAIN}.`;
      const title = `Still waiting. The person sent these meanwhile. Deal with them, then ${AGAIN}.`;
      const said = [...(answer ? verdictParts(desk, answer) : [title]), ...sentParts(desk, sent, admit)];
      return { parts: [...said, ...(yield* newsParts(desk, NEWS_BYTES, review.receipt))] };
    });
  },

  plan_answer({ sent = [], closeOnly, inherited }, { desk }) {
    desk.reviews.closePlan(inherited);
    // Where nobody would read the answer, it stays for the next prompt (R1).
    return closeOnly ? "" : { parts: planAnswer(desk, sent) };
  },
};
