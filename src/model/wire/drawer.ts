import type { DocumentPath } from "../document.ts";
import type { Pointer } from "../pointer.ts";
import type { ReceiptId } from "../receipt.ts";

/** `<provider>/<model>`. */
export type ModelId = string;

/** A part of a document that the person attached to a message. */
export interface Chip {
  pointer: Pointer;
  label: string;
  /** Set when it comes from the queue, which it leaves once it is sent. */
  queued?: { id: number; note: string };
}

/** What one run may spend. A turn is one request to the model. */
export interface Budget {
  dollars: number;
  turns: number;
}

export interface ChatSettings {
  mode: "build" | "plan";
  /** Null leaves the choice to the agent, or else to the first provider. */
  model: ModelId | null;
  /** A folder of `.onlythis/agents`. */
  agent: string | null;
  budget: Budget;
  /** All that this chat may read and write; null when it is not fenced. */
  fence: Chip[] | null;
}

export type ChatStatus = "idle" | "working" | "asking" | "retrying" | "compacting";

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

export interface MessageEntry {
  kind: "message";
  text: string;
  chips: Chip[];
  state: "waiting" | "sent" | "unsent";
}

export interface StreamEntry {
  kind: "answer" | "thinking";
  text: string;
  state: "streaming" | "done" | "stopped";
}

export interface ToolEntry {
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
}

/** Closes a run that changed documents. */
export interface ChangesEntry {
  kind: "changes";
  files: { path: DocumentPath; summary: string }[];
  receipts: ReceiptId[];
}

export type Entry = MessageEntry | StreamEntry | ToolEntry | QuestionEntry | NoticeEntry | ChangesEntry;

export interface OutgoingMessage {
  /** Made by the view. The first message under an id starts that chat. */
  chat: string;
  /** `/name arguments` runs a command instead. */
  text: string;
  chips: Chip[];
  settings: ChatSettings;
  /** What the sending tab has open and selected (P6). */
  page: DocumentPath | null;
  selection: Pointer | null;
  callId: string;
}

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

export interface ModelChoice {
  id: ModelId;
  name: string;
  provider: string;
  /** Without prices only the budget's turns can stop a run. */
  priced: boolean;
}

export type SignInMethod = "api_key" | "oauth";

export interface ProviderState {
  id: string;
  name: string;
  methods: SignInMethod[];
  /** `pi` is a login of Pi's own command line; `system` is found elsewhere, such as in a cloud profile. */
  connection: "key" | "account" | "endpoint" | "pi" | "system" | null;
  defaultModel?: ModelId;
}

export interface ModelsState {
  providers: ProviderState[];
  models: ModelChoice[];
  problems: string[];
}

/** A server that speaks OpenAI's chat completions. */
export interface EndpointDraft {
  url: string;
  key: string;
  /** Empty asks the server for its list. */
  models: string[];
  contextTokens: number;
  images: boolean;
  /** Dollars for a million tokens. */
  price: { input: number; output: number };
}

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

export interface DrawerRequests {
  /** Newest first. */
  "drawer.list"(params: object): ChatSummary[];
  /** Gives the timeline, and sends this tab its events from now on. An entry's id is its index. */
  "drawer.watch"(params: { chat: string }): Entry[];
  "drawer.send"(params: OutgoingMessage): void;
  /** A new mode, fence or budget binds a run that is under way. */
  "drawer.configure"(params: { chat: string; settings: ChatSettings }): void;
  "drawer.stop"(params: { chat: string }): void;
  /** The first answer stands. */
  "drawer.answer"(params: { chat: string; id: number; answer?: Answer }): void;
  "drawer.delete"(params: { chat: string }): void;
  "drawer.tools"(params: { settings: ChatSettings }): OfferedTool[];
  "drawer.diagnostics"(params: { chat: string }): Diagnostics;
  "models.get"(params: object): ModelsState;
  /** Sends one short request, and says how it went. */
  "models.test"(params: { model: ModelId } | { endpoint: EndpointDraft }): string;
  "models.addEndpoint"(params: EndpointDraft): { provider: string };
  /** Answers once the person has signed in or given up. Its steps come as `models.signingIn`. */
  "models.signIn"(params: { provider: string; method: SignInMethod }): { signedIn: boolean };
  /** Answers the open prompt, or gives up if there is no value. */
  "models.reply"(params: { value?: string }): void;
  "models.remove"(params: { provider: string }): void;
  /** Loads what is trusted, and nothing else. */
  "extensions.get"(params: object): ExtensionsState;
  "trust.get"(params: object): TrustState;
  /** With a `digest`, refuses if the files are no longer the ones that were shown. */
  "trust.set"(params: { trusted: boolean; digest?: string }): TrustState;
}

export interface DrawerEvents {
  "drawer.chat": ChatSummary;
  "drawer.deleted": { chat: string };
  /** A new entry, or a new state of one. */
  "drawer.entry": { chat: string; id: number; entry: Entry };
  /** More of a stream, or its end. Its earlier text is never sent again. */
  "drawer.text": { chat: string; id: number; text: string; state?: StreamEntry["state"] };
  "models.changed": object;
  "models.signingIn": SignInState;
  "extensions.changed": object;
}
