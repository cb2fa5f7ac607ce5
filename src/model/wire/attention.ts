import { z } from "zod";
import type { DocumentPath, Version } from "../document.ts";
import type { Failure } from "../errors.ts";
import { MOST_MARK_POINTS, MOST_MARKS } from "../marks.ts";
import type { PassagePointer, Pointer } from "../pointer.ts";
import type { Conversation } from "../receipt.ts";
import { MOST_PICTURES, type RemarkState, type Thread } from "../remark.ts";
import type { Range } from "../text.ts";
import { callId, count, flag, path, pointer, takes, text } from "./request.ts";

/** What has become of an anchor that no longer holds all of its target. */
export interface Loss {
  /** Says which part is gone. Agents are told this too, so it quotes nothing. */
  what: string;
  /** The words that stood there, for the person alone. */
  words: string;
}

/** A pointer with what a list needs to show it. */
export interface DescribedPointer {
  /** Brought up to today's version. */
  pointer: Pointer;
  link: string;
  /** Such as `Frame “Checkout”` or `Lines 10–12`. */
  label: string;
  excerpt: string;
  /** Characters that an agent would get. */
  size: number;
  /** Why it no longer resolves. */
  failure?: Failure;
  loss?: Loss;
}

/** A remark. Its pointer may be of an earlier version, which is followed like any other. */
export interface QueueItem extends DescribedPointer, Thread {
  state: RemarkState;
  addedAt: number;
  byPerson: boolean;
  pulledAt?: number;
  /** Names the words that have taken its place. Agents get them through it only once a reply has given this back. */
  rewording?: string;
  /** On removed lines: where they began, and the first of them. */
  former?: { line?: number; words: string };
  /** On a picture or a PDF: the kept picture of its place, as it was when the remark was written. */
  crop?: string;
  /** The version that such a file has now, if that is another. */
  replacedBy?: Version;
  /** The client that was last handed it. */
  handedTo?: string;
  /** Its place is not as it was when the remark was written. */
  hasChanged: boolean;
  /** An agent was handed it and has had its chance, yet it has got neither a reply nor a change. */
  isUntouched: boolean;
}

export interface QueueState extends Recipients {
  /** To send, oldest first. */
  items: QueueItem[];
  /** The other threads, and the last few items that had no note. The last sent comes first. */
  pulled: QueueItem[];
}

export interface RemarkChanges {
  changed: QueueItem[];
  /** Passages that are as they were, on other lines. */
  moved: [id: number, pointer: PassagePointer][];
  removed: number[];
}

export interface Recipients {
  /** Agent clients that are connected now. */
  conversations: (Conversation & { lastActiveAt: number })[];
  /** The conversation that the queue is for. */
  recipient: string | null;
  /** That conversation, while it is not connected. The queue waits for it. */
  absent?: Conversation;
}

export interface FenceState {
  /** Empty when no fence is up. */
  pointers: DescribedPointer[];
  /** The state was lost, so agents wait until the person lifts or sets the fence. */
  lost: boolean;
  /** Only change this: reading and running are free. */
  writesOnly?: boolean;
  /** The conversation that it is narrowed to. Without one, it binds every agent. */
  conversation?: Conversation;
}

/** Where a pointer is now. A range is in the LF text, without BOM. */
export type Located = { path: DocumentPath; version: Version } & ({ range: Range } | { ids: string[] });

const pointers = z.array(pointer);
const pictures = z
  .array(
    z.object({
      id: text.optional(),
      caption: text.max(2000).optional(),
      isScripted: flag.optional(),
      drawnFrom: text.max(64).optional(),
    }),
  )
  .max(MOST_PICTURES);
const points = z
  .array(z.object({ x: z.number(), y: z.number() }))
  .min(2)
  .max(MOST_MARK_POINTS);
const marks = z.array(z.object({ type: z.enum(["arrow", "stroke"]), points })).max(MOST_MARKS);

export const ATTENTION_REQUESTS = {
  /** What a pane shows; a null path closes it. `used` makes it the pane last used (P6). */
  "pane.report": takes({ pane: text, path: path.nullable(), selection: pointer.nullable(), used: flag }),
  "pointer.locate": takes({ pointer }).gives<Located>(),
  /** The very text that an agent would get. */
  "pointer.preview": takes({ pointer, remark: count.optional() }).gives<{
    text: string;
    size: number;
    images: number;
  }>(),
  /** The first picture that an agent would get, as a `data:` URL. */
  "pointer.picture": takes({ pointer }).gives<string>(),
  /** The text of a passage, to start a replacement from. */
  "pointer.words": takes({ pointer }).gives<string>(),
  /** The pointers of the links in a text. */
  "pointer.parse": takes({ text }).gives<Pointer[]>(),
  /** The person copied links to these. In a file that is closed to agents, exactly these parts become readable (A2). */
  "pointer.offer": takes({ pointers }),
  /** A pointer to lines that are no longer in the file. `line` is where they began. */
  "pointer.removed": takes({ path, text: text.min(1), line: count.optional() }).gives<Pointer>(),
  "queue.get": takes().gives<QueueState>(),
  "queue.add": takes({
    pointers,
    note: text.optional(),
    replacement: text.optional(),
    marks: marks.optional(),
    pictures: pictures.optional(),
    callId,
  }),
  "queue.pictures": takes({ id: count, pictures }),
  "queue.note": takes({ id: count, note: text }),
  /** Of a thread that an agent has had, it takes back only what is not yet sent. */
  "queue.remove": takes({ ids: z.array(count) }),
  "queue.resend": takes({ id: count }),
  "queue.address": takes({ recipient: text.nullable() }),
  "fence.get": takes().gives<FenceState>(),
  /** A new fence binds every agent. */
  "fence.set": takes({ pointers, writesOnly: flag.optional() }),
  "fence.switch": takes({ writesOnly: flag }),
  /** To a conversation that is connected; null binds every agent again. */
  "fence.narrow": takes({ conversation: text.nullable() }),
  "fence.lift": takes(),
};

export const REMARK_REQUESTS = {
  "remark.reply": takes({
    id: count,
    text: text.trim().min(1),
    pictures: pictures.optional(),
    rewording: text.optional(),
    callId,
  }),
  /** Keeps a picture, given in base 64, and gives the id by which a remark can carry it. */
  "remark.addPicture": takes({ data: text }).gives<string>(),
  /** As a `data:` URL. */
  "remark.picture": takes({ id: text }).gives<string>(),
  "remark.close": takes({ ids: z.array(count) }),
  "remark.reopen": takes({ id: count }),
  /** Puts its replacement in, as the person's own change. */
  "remark.apply": takes({ id: count, callId }),
  /** Its place when it was written, and now. Null when that was too long to keep. */
  "remark.change": takes({ id: count }).gives<{ before: string; after: string } | null>(),
  /** Where the open remarks on a text are. */
  "remark.ranges": takes({ path }).gives<{ version: Version; ranges: (Range & { id: number })[] }>(),
  /** For an agent with no MCP. Copying is no delivery, so it marks nothing. */
  "remark.text": takes({ ids: z.array(count) }).gives<string>(),
};

export interface AttentionEvents {
  /** Only the remarks that differ from what `queue.get` and earlier events gave. */
  "queue.changed": RemarkChanges & Recipients;
  "fence.changed": FenceState;
  /** An agent wants the person to see this. Sent to the tab last used. */
  "reference.open": { pointer: Pointer };
}
