import { Bot, Eye, GitCommitHorizontal, History, type LucideIcon, MessagesSquare } from "lucide-react";
import { fileName } from "../../model/document.ts";
import { isAgent } from "../../model/receipt.ts";
import type { Base, Bases, ChangingTurn } from "../../model/wire/changes.ts";
import { useProject } from "../connection/project.ts";
import { authorName } from "../history/timeline.ts";
import { printTime } from "../ui/wording.ts";

export interface Offer {
  base: Base;
  label: string;
  icon: LucideIcon;
}

/** Set by `onlythis review` in a worktree. */
const worktree = new URLSearchParams(location.search).get("in");

const nameOf = ({ conversation }: ChangingTurn) =>
  conversation.kind === "drawer" ? "Built-in agent" : authorName(conversation);

const aboutOf = ({ conversation: { kind, title, startedAt } }: ChangingTurn) =>
  title ? ` · ${title}` : kind === "shell" ? "" : `, since ${printTime(startedAt)}`;

/** The checkout in which the work is going on comes first. */
export function gitOffers({ checkouts, turns }: Bases): Offer[] {
  const { roots } = useProject.getState();
  const used = worktree ?? turns.find(({ conversation }) => isAgent(conversation))?.conversation.folder;
  return checkouts
    .toSorted((a, b) => Number(b === used) - Number(a === used))
    .map((root) => {
      const own = roots.find(({ folder }) => folder === root);
      const where = own?.isProject && checkouts.length === 1 ? "" : ` in ${own?.name ?? fileName(root)}`;
      return { base: { kind: "git", root }, label: `Git's HEAD${where}`, icon: GitCommitHorizontal };
    });
}

/** Those that always make sense, then turns, then conversations. */
export function offersOf(bases: Bases = { turns: [], checkouts: [] }, chosen?: Base): Offer[][] {
  const { turns, reviewedAt } = bases;
  const review = reviewedAt
    ? `Since the last review, ${printTime(reviewedAt)}`
    : "All of history: no review is done yet";
  const latest = [...Map.groupBy(turns, ({ conversation }) => conversation.id).values()].flatMap(
    ([turn]) => turn ?? [],
  );
  return [
    [
      ...(chosen?.kind === "round" ? [{ base: chosen, label: "Since the last round", icon: History }] : []),
      { base: { kind: "unseen" }, label: "Not yet seen", icon: Eye },
      { base: { kind: "review" }, label: review, icon: History },
      ...gitOffers(bases),
    ],
    turns.map((turn) => ({
      base: { kind: "turn", conversation: turn.conversation.id, first: turn.first },
      label: `Turn: ${nameOf(turn)}, ${printTime(turn.at)}${turn.prompt ? ` · ${turn.prompt}` : ""}`,
      icon: Bot,
    })),
    latest
      .filter(({ conversation }) => isAgent(conversation))
      .map((turn) => ({
        base: { kind: "conversation", conversation: turn.conversation.id },
        label: `Conversation: ${nameOf(turn)}${aboutOf(turn)}`,
        icon: MessagesSquare,
      })),
  ];
}

export const isSameBase = (a: Base, b: Base): boolean => JSON.stringify(a) === JSON.stringify(b);
