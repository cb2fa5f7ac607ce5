import type { Mark } from "./marks.ts";

/** `queued` is not yet sent. An item with no note is `done` once it is delivered; the others are a thread's. */
export type RemarkState = "queued" | "waiting" | "answered" | "closed" | "done";

/** A picture that the daemon keeps for a remark. One with no caption was pasted. */
export interface RemarkPicture {
  /** Absent if none could be made. The caption then stands alone. */
  id?: string;
  caption?: string;
  /** Made in a mock-up whose scripts ran. They could have drawn anything, so it is not given under Only this (P1). */
  isScripted?: boolean;
  /** The SHA-256 of the passage that it shows. Once that reads otherwise, it may show words that now lie outside (P1). */
  drawnFrom?: string;
}

/** What a remark shows beside its words. */
export interface Illustration {
  /** On a region. */
  marks?: Mark[];
  pictures?: RemarkPicture[];
}

export const MOST_PICTURES = 20;

/** Each once. */
export const joinPictures = (...lists: (RemarkPicture[] | undefined)[]): RemarkPicture[] => [
  ...new Map(lists.flatMap((list = []) => list.map((picture) => [picture.id, picture]))).values(),
];

export interface Reply extends Pick<Illustration, "pictures"> {
  at: number;
  text: string;
  /** The agent's client. Absent on the person's own. */
  agent?: string;
  /** The agent says that the remark is handled. Only the person closes it. */
  done?: boolean;
}

/** What has been said at one place. */
export interface Thread extends Illustration {
  id: number;
  note: string;
  /** The client of the agent that opened it. */
  agent?: string;
  /** What the person wants the passage to say instead. It may be empty, to have it deleted. */
  replacement?: string;
  isApplied?: boolean;
  replies: Reply[];
}

export const isThread = ({ note, replacement, replies }: Thread): boolean =>
  note.trim() !== "" || replacement !== undefined || replies.length > 0;

/** Further lines are indented, so that nothing in one message can pass for the start of another. */
const said = (who: string, text: string) => `${who}: ${text.replace(/\r\n?|\n/g, "\n  ")}`;

/** A thread as an agent reads it. */
export function threadLines({ note, agent, replacement, isApplied, replies }: Thread): string[] {
  const offer = `The person's replacement${isApplied ? " (applied)" : ""}`;
  return [
    ...(note.trim() ? [said(agent ? `Agent (${agent})` : "The person's note", note)] : []),
    ...(replacement === undefined ? [] : [replacement ? said(offer, replacement) : `${offer} is to delete it.`]),
    ...replies.map(({ agent, done, text }) =>
      said(agent ? `Agent (${agent}${done ? ", done" : ""})` : "The person's reply", text),
    ),
  ];
}
