import { create } from "zustand";
import { fileName } from "../../model/document.ts";
import { documentName, isDocument } from "../../model/kinds.ts";
import { type Conversation, isAgent } from "../../model/receipt.ts";
import type { OpenReview } from "../../model/wire/reviews.ts";
import { transport, whenOnline } from "../connection/transport.ts";
import { useTitleMark } from "../layout/address.ts";
import { showFailure } from "../ui/toast.ts";

export const useReviews = create<{ reviews: OpenReview[]; hasNewDocument: boolean }>(() => ({
  reviews: [],
  hasNewDocument: false,
}));

export const agentName = ({ kind, client }: Conversation): string =>
  kind === "drawer" ? "The built-in agent" : client;

export const subjectName = ({ path, plan }: OpenReview): string =>
  plan ? "its plan" : path === undefined ? "its changes" : fileName(path);

/** Only to a person who is elsewhere. The tag makes one notification of those that several tabs send. */
function notify(title: string, tag: string, body?: string): void {
  if (document.hasFocus() || globalThis.Notification?.permission !== "granted") return;
  new Notification(title, { tag, body }).onclick = () => window.focus();
}

/** Keeps the reviews up to date, and says in the tab's title that an agent waits or has made a document. */
export function followReviews(): void {
  const setReviews = (reviews: OpenReview[]) => useReviews.setState({ reviews });
  whenOnline(() => void transport.request("review.list", {}).then(setReviews, showFailure));
  transport.on("reviews.changed", (reviews) => {
    const known = new Set(useReviews.getState().reviews.map(({ id }) => id));
    setReviews(reviews);
    for (const review of reviews.filter(({ id, decision }) => !known.has(id) && !decision))
      notify(`${agentName(review.conversation)} asks you to review ${subjectName(review)}`, review.id, review.message);
  });

  transport.on("history.receipt", ({ id, conversation, changes, undoneBy }) => {
    const made = changes.find(({ before, move, path }) => before === null && !move && isDocument(path));
    if (!made || undoneBy || !isAgent(conversation) || document.hasFocus()) return;
    useReviews.setState({ hasNewDocument: true });
    notify(`${agentName(conversation)} made ${documentName(made.path)}`, `receipt ${id}`);
  });
  window.addEventListener("focus", () => useReviews.setState({ hasNewDocument: false }));

  useReviews.subscribe(({ reviews, hasNewDocument }) => {
    const waiting = reviews.filter(({ decision }) => !decision).length;
    const mark = waiting > 1 ? `${waiting} reviews` : waiting ? "Review" : hasNewDocument ? "New document" : "";
    useTitleMark.setState(mark, true);
  });
}
