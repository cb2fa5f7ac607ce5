import type { ToolResult } from "../model/tool.ts";
import type {
  Answer,
  Diagnostics,
  EndpointDraft,
  ModelsState,
  NoticeLevel,
  Question,
  SignInState,
} from "../model/wire/drawer.ts";
import type { Params } from "../model/wire/index.ts";

export type ToolOutcome = Omit<ToolResult, "details">;
export type Content = ToolResult["content"];

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: object;
}

/** All that a session is made from. When any of it changes, the session is made again from its file. */
export interface SessionSetup {
  chat: string;
  file: string;
  model: string | null;
  instructions: string;
  tools: ToolSpec[];
}

export interface ToolCall {
  chat: string;
  run: string;
  name: string;
  args: unknown;
}

export type RunEvent =
  | { type: "text"; kind: "answer" | "thinking"; text: string }
  | { type: "status"; status: "working" | "retrying" | "compacting" }
  | { type: "replied"; dollars: number; ending: "whole" | "truncated" | "empty" | "failed" }
  /** The last reply is dropped, and will be asked for again. */
  | { type: "discarded" }
  /** The provider is sending something that is not shown. */
  | { type: "alive" }
  | { type: "warning"; text: string }
  | { type: "compacted"; dollars: number }
  /** Pi turned the call down itself: it knows no such tool, or the arguments do not fit. */
  | { type: "rejected"; name: string; args: unknown; reason: string };

export interface RunOutcome {
  failure?: string;
  /** Sending the same again would not help. */
  isTooLarge?: boolean;
}

export interface AgentCalls {
  /** Answers when the run is over. With no message it compacts the conversation. */
  run(params: { run: string; setup: SessionSetup; message?: Content }): RunOutcome;
  stop(params: { run: string }): void;
  unload(params: { chat: string }): void;
  lastRequest(params: { chat: string }): Diagnostics["request"];
  models(params: object): ModelsState;
  test(params: Params<"models.test">): string;
  addEndpoint(params: EndpointDraft): { provider: string };
  signIn(params: Params<"models.signIn">): { signedIn: boolean };
  reply(params: { value?: string }): void;
  remove(params: { provider: string }): void;
}

export interface CallsFromAgent {
  event(params: { run: string; event: RunEvent }): void;
  tool(params: ToolCall): ToolOutcome;
  /** Asked after each turn: whether the run must end, and what the person has sent meanwhile. */
  nextTurn(params: { run: string; wantsMore: boolean }): { end: boolean; messages: Content[] };
  /** Asked in its place after a turn that failed. */
  mayRetry(params: { run: string }): boolean;
  signingIn(params: SignInState): void;
}

/** What one extension or agent file registered. */
export interface Contribution {
  commands: { name: string; description: string }[];
  tools: ToolSpec[];
  agent?: { name: string; instructions: string; model?: string };
}

interface Invocation {
  id: string;
  file: string;
  name: string;
  hasUi: boolean;
}

export interface ExtensionCalls {
  /** Names the only files that may run, by real path, with the hash of each. */
  allow(params: { hashes: Record<string, string> }): void;
  load(params: { file: string; isAgent: boolean }): Contribution;
  command(params: Invocation & { args: string }): void;
  tool(params: Invocation & { args: unknown }): ToolOutcome;
  /** Its answer also shows that the process is still listening. */
  abort(params: { id: string }): void;
}

export interface CallsFromExtensions {
  ask(params: { id: string; question: Question }): Answer;
  notify(params: { id: string; text: string; level: NoticeLevel }): void;
  /** An error that nothing was waiting for, such as one thrown from a timer. */
  strayError(params: { file?: string; message: string }): void;
}
