import { z } from "zod";
import type { DocumentPath } from "../document.ts";
import type { Pointer } from "../pointer.ts";
import type { ReceiptId } from "../receipt.ts";
import { callId, count, flag, path, pointer, takes, text } from "./request.ts";

/** `<provider>/<model>`. */
export type ModelId = string;

/** A chat's id. */
const chat = text;

/** A part of a document that the person attached to a message. */
export type Chip = z.infer<typeof chip>;
const chip = z.object({
  pointer,
  label: text,
  /** Set when it comes from the queue, which it leaves once it is sent. */
  queued: z.object({ id: count, note: text }).optional(),
  /** Set by the daemon on the chips of a chat's fence: the anchor that keeps it, and what of it is gone. */
  anchor: count.optional(),
  loss: text.optional(),
});

/** What one run may spend. A turn is one request to the model. */
export type Budget = z.infer<typeof budget>;
const budget = z.object({ dollars: z.number().positive(), turns: z.int().min(1).max(1_000) });

export type ChatSettings = z.infer<typeof settings>;
const settings = z.object({
  mode: z.enum(["build", "plan"]),
  /** Null leaves the choice to the agent, or else to the first provider. */
  model: text.nullable(),
  /** The model to go back to, while an agent's own is in use. */
  modelBefore: text.optional(),
  /** A folder of `.onlythis/agents`. */
  agent: text.nullable(),
  budget,
  /** All that this chat may read and write; null when it is not fenced. */
  fence: z.array(chip).min(1, "Only this needs at least one chip").nullable(),
  /** That fence is Only change this, and leaves reading free. */
  writesOnly: z.boolean().optional(),
});

export type ChatStatus = "idle" | "working" | "silent" | "asking" | "retrying" | "compacting";

export interface ChatSummary {
  /** Also the id of its conversation in receipts. */
  id: string;
  title: string;
  updatedAt: number;
  status: ChatStatus;
  settings: ChatSettings;
  dollars: number;
}

export type Question =
  | { type: "confirm"; title: string; message: string }
  | { type: "select"; title: string; options: string[] }
  | { type: "input"; title: string; placeholder?: string };

/** Undefined is a cancelled question. */
export type Answer = string | boolean | undefined;

export type NoticeLevel = "info" | "warning" | "error";

/** Names files as they were called at this receipt, so that they can be followed through renames. 0.1.0 kept none. */
interface Dated {
  receipt?: ReceiptId;
}

/** `page` and `selection` are the sending tab's. A message that 0.1.0 kept has neither, so it cannot be sent again. */
export interface MessageEntry extends Dated, Partial<Pick<OutgoingMessage, "page" | "selection">> {
  kind: "message";
  text: string;
  chips: Chip[];
  /** The model no longer has one that is `unanswered`. It has one that is `unfinished`, and had begun on it. */
  state: "waiting" | "sent" | "unsent" | "unanswered" | "unfinished";
  /** It waits for the end of the run, and not only of the step. */
  waitsForRun?: boolean;
}

export interface StreamEntry {
  kind: "answer" | "thinking";
  text: string;
  /** One that is `cut` ended in a failure. One that is `discarded` was asked for again, and is not shown. */
  state: "streaming" | "done" | "stopped" | "cut" | "discarded";
}

export interface ToolEntry extends Dated {
  kind: "tool";
  name: string;
  /** The path, query or link that it was called on. */
  target: string;
  state: "running" | "done" | "refused" | "stopped";
  summary: string;
  /** The start of each. The receipt has all that was served. */
  input: string;
  output: string;
  citations: Pointer[];
}

export interface QuestionEntry {
  kind: "question";
  question: Question;
  /** The extension's file, unless onlythis itself asks. */
  source?: string;
  state: "open" | "answered" | "cancelled";
  answer?: Answer;
}

export interface NoticeEntry {
  kind: "notice";
  level: NoticeLevel;
  text: string;
  source?: string;
  /** The way out is in the model settings. */
  aboutModel?: boolean;
  /** The entries of the messages that this failure held up. */
  retry?: number[];
}

/** Closes a run that changed documents. */
export interface ChangesEntry {
  kind: "changes";
  files: ({ path: DocumentPath; summary: string } & Dated)[];
  receipts: ReceiptId[];
}

export type Entry = MessageEntry | StreamEntry | ToolEntry | QuestionEntry | NoticeEntry | ChangesEntry;

export type OutgoingMessage = z.infer<typeof outgoingMessage>;
const outgoingMessage = z.object({
  /** Made by the view. The first message under an id starts that chat. */
  chat,
  /** `/name arguments` runs a command instead. */
  text,
  chips: z.array(chip),
  settings,
  /** What the sending tab has open and selected (P6). */
  page: path.nullable(),
  selection: pointer.nullable(),
  callId,
});

export interface Diagnostics {
  /** The agent's process, while it runs. */
  pid?: number;
  lastCrash?: string;
  /** The last request of this chat, less its keys. */
  request?: { url: string; body: string };
}

export interface OfferedTool {
  name: string;
  description: string;
  /** The file that it comes from, unless it is one of ours. */
  source?: string;
  withheld: boolean;
}

interface ModelChoice {
  id: ModelId;
  name: string;
  provider: string;
  /** Without prices only the budget's turns can stop a run. */
  priced: boolean;
}

export type SignInMethod = z.infer<typeof signInMethod>;
const signInMethod = z.enum(["api_key", "oauth"]);

export interface ProviderState {
  id: string;
  name: string;
  methods: SignInMethod[];
  /** `pi` is a login of Pi's own command line; `system` is found elsewhere, such as in a cloud profile. */
  connection: "key" | "account" | "endpoint" | "pi" | "system" | null;
  defaultModel?: ModelId;
  /** What to edit, less the key. */
  endpoint?: EndpointDraft & { hasKey: boolean };
}

export interface ModelsState {
  providers: ProviderState[];
  models: ModelChoice[];
  problems: string[];
}

/** A server that speaks OpenAI's chat completions. */
export type EndpointDraft = z.infer<typeof endpointDraft>;
export const endpointDraft = z.object({
  url: text,
  key: text,
  /** Empty asks the server for its list. */
  models: z.array(text.min(1)),
  contextTokens: z.int(),
  images: flag,
  /** Dollars for a million tokens. */
  price: z.object({ input: z.number().min(0), output: z.number().min(0) }),
  /** The connection that is being edited. With no `key`, its own is kept if the server is the same. */
  replaces: text.optional(),
});

export interface SignInState {
  notes: { text: string; url?: string; code?: string }[];
  prompt?: { message: string; placeholder?: string; secret: boolean; options?: { id: string; label: string }[] };
}

export interface TrustState {
  /** Every file that would run, imports included. */
  files: { path: string; state: "trusted" | "new" | "changed" }[];
  /** True when there are files and all are trusted as they are now. */
  trusted: boolean;
  /** Names this content of these files. */
  digest: string;
}

export interface ExtensionsState {
  trust: TrustState;
  /** The folders of `.onlythis/agents`, with their names and models once they are trusted. */
  agents: { id: string; name: string; model?: ModelId }[];
  /** `agent` is set when only that agent has the command. */
  commands: { name: string; description: string; source: string; agent?: string }[];
  problems: { source: string; message: string }[];
}

export const DRAWER_REQUESTS = {
  /** Newest first. */
  "drawer.list": takes().gives<ChatSummary[]>(),
  /** Gives the timeline, and sends this tab its events from now on. An entry's id is its index. */
  "drawer.watch": takes({ chat }).gives<Entry[]>(),
  "drawer.send": takes(outgoingMessage),
  /** Sends these messages again, each with the page and chips that it had. One that has gone meanwhile is passed over. */
  "drawer.retry": takes({ chat, ids: z.array(count), callId }),
  "drawer.rename": takes({ chat, title: text }),
  /** A new mode, fence or budget binds a run that is under way. */
  "drawer.configure": takes({ chat, settings }),
  "drawer.stop": takes({ chat }),
  /** The first answer stands. */
  "drawer.answer": takes({ chat, id: count, answer: z.union([text, flag]).optional() }),
  "drawer.delete": takes({ chat }),
  "drawer.tools": takes({ settings }).gives<OfferedTool[]>(),
  "drawer.diagnostics": takes({ chat }).gives<Diagnostics>(),
  "models.get": takes().gives<ModelsState>(),
  /** Sends one short request, and says how it went. */
  "models.test": takes(
    z.union([z.strictObject({ model: text }), z.strictObject({ endpoint: endpointDraft })], "Give model or endpoint"),
  ).gives<string>(),
  "models.addEndpoint": takes(endpointDraft).gives<{ provider: string }>(),
  /** Answers once the person has signed in or given up. Its steps come as `models.signingIn`. */
  "models.signIn": takes({ provider: text, method: signInMethod }).gives<{ signedIn: boolean }>(),
  /** Answers the open prompt, or gives up if there is no value. */
  "models.reply": takes({ value: text.optional() }),
  "models.remove": takes({ provider: text }),
  /** Loads what is trusted, and nothing else. */
  "extensions.get": takes().gives<ExtensionsState>(),
  "trust.get": takes().gives<TrustState>(),
  /** With a `digest`, refuses if the files are no longer the ones that were shown. */
  "trust.set": takes({ trusted: flag, digest: text.optional() }).gives<TrustState>(),
};

export interface DrawerEvents {
  "drawer.chat": ChatSummary;
  "drawer.deleted": { chat: string };
  /** A new entry, or a new state of one. */
  "drawer.entry": { chat: string; id: number; entry: Entry };
  /** More of a stream, or its end. Its earlier text is never sent again. */
  "drawer.text": { chat: string; id: number; text: string; state?: StreamEntry["state"] };
  /** To the tab that sent it: a message that is too large for the model goes back into the composer. */
  "drawer.returned": { chat: string; text: string; chips: Chip[] };
  "models.changed": object;
  "models.signingIn": SignInState;
  "extensions.changed": object;
}
