import { z } from "zod";
import type { BoardOp } from "../board/ops.ts";
import type { BoardChange, BoardData } from "../board/types.ts";
import type { TextChange } from "../change/text.ts";
import type { DocumentPath, Version } from "../document.ts";
import type { Failure } from "../errors.ts";
import type { Conversation, ReceiptId } from "../receipt.ts";
import { callId, count, path, takes, text } from "./request.ts";

export type OpenedDocument = { path: DocumentPath } & (
  | {
      kind: "page" | "text" | "drawing" | "pdf" | "picture";
      version: Version;
      /** As on disk, with its BOM and line endings. */
      text: string;
      writable: boolean;
      /** How `since` became this version, when it was asked for and history still has it. */
      changeSince?: TextChange;
      /** The same step by step, if one of those steps has dropped typing. */
      missed?: MissedStep[];
    }
  | { kind: "board"; version: Version; board: BoardData; writable: boolean; problems: string[] }
  /** `text` is a best reading, to show read-only beside the cause (W4). */
  | { kind: "unreadable"; failure: Failure; text?: string }
  | { kind: "missing" }
);

export interface DocumentChanged {
  path: DocumentPath;
  before: Version;
  after: Version;
  /** For all but boards: the change to the text as on disk. */
  text?: TextChange;
  board?: BoardChange;
  /** The recent typing that this save by another program has dropped. */
  dropped?: Conflict[];
  by: Conversation;
  /** The call that made it, so that a view knows its own changes. */
  callId?: string;
  receipt?: ReceiptId;
}

export type MissedStep = Required<Pick<DocumentChanged, "after" | "text" | "dropped">>;

/** The person's words that met someone else's. The file holds `theirs` until the person chooses. */
export type Conflict = z.infer<typeof conflict>;
const conflict = z.object({
  id: text,
  path,
  base: text,
  mine: text,
  theirs: text,
  /** Where `theirs` starts in the LF text of `version`. */
  at: count,
  version: text,
  /** Set when `mine` had been saved: the version that another program then saved over. */
  over: text.optional(),
});

export interface Saved {
  version: Version;
  receipt?: ReceiptId;
}

const hunk = z.object({
  at: count,
  remove: text,
  insert: text,
  joins: z.enum(["previous", "next", "both"]).optional(),
});

export const DOCUMENT_REQUESTS = {
  /** Also subscribes this connection to the document's events. Open it again after a reconnection. */
  "document.open": takes({ path, since: text.optional() }).gives<OpenedDocument>(),
  /** Ends one `document.open`. */
  "document.close": takes({ path }),
  /**
   * Applies `change` to the text as on disk, only if that is still `base`. If not, the answer is `stale`, and the
   * events that lead on from `base` came before it.
   */
  "page.save": takes({ path, base: text, change: z.array(hunk), callId }).gives<Saved | "stale">(),
  "conflict.keep": takes(conflict),
  /** With `at` and `version` brought up to date. */
  "conflict.list": takes({ path }).gives<Conflict[]>(),
  "conflict.drop": takes({ id: text }),
};

export interface DocumentEvents {
  "document.changed": DocumentChanged;
  /** It appeared, vanished, became unreadable or was mended: open it again. */
  "document.reset": { path: DocumentPath };
  /** A file or a folder. */
  "document.moved": { from: DocumentPath; to: DocumentPath };
  "conflict.changed": { path: DocumentPath };
}

export type Viewport = z.infer<typeof viewport>;
const viewport = z.object({ x: z.number(), y: z.number(), zoom: z.number().positive() });

/** The engine checks each operation as it runs it. */
const ops = z.custom<BoardOp[]>(Array.isArray, "must be a list");

export const BOARD_REQUESTS = {
  /** All or none, on the board as it is now. */
  "board.edit": takes({ path, ops, callId }).gives<Saved>(),
  /** The project's default board, imported from AI Canvas if need be. It may not exist yet: the first edit makes it. */
  "board.default": takes().gives<{ path: DocumentPath }>(),
  "viewport.get": takes({ path }).gives<Viewport | null>(),
  "viewport.set": takes({ path, viewport }),
};
