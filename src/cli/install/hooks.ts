// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the client fills these in when a hook fires.

import { isDeepStrictEqual } from "node:util";
import { BELL } from "../../model/bell.ts";
import { HOOK_TIMEOUT_SECONDS, OWN_TOOLS, WAKE_TITLE } from "../../model/own-tools.ts";

export const SERVER_NAME = "onlythis";

/** A plugin's id is `<plugin>@<marketplace>`. */
export const isOurPlugin = (id: string): boolean => id.startsWith(`${SERVER_NAME}@`);

/** What Claude Code calls the plugin's server. */
export const PLUGIN_SERVER = `plugin:${SERVER_NAME}:${SERVER_NAME}`;

/** How to run `onlythis claude-hook`. */
export interface HookCommand {
  command: string;
  args: string[];
}

export const PLUGIN_COMMAND: HookCommand = {
  command: "node",
  args: ["${CLAUDE_PLUGIN_ROOT}/bin/onlythis.js", "claude-hook"],
};

interface Hook extends Partial<HookCommand> {
  type: string;
  asyncRewake?: boolean;
  rewakeSummary?: string;
  rewakeMessage?: string;
  statusMessage?: string;
  server?: string;
  tool?: string;
  timeout?: number;
  input?: Record<string, string>;
}

/** The `hooks` value of a settings file: for each event, groups of hooks. Claude Code and Codex share this shape. */
export type Hooks = Record<string, { matcher?: string; hooks?: Hook[] }[]>;

const hookOn = (server: string, tool: string, input: Record<string, string>, more?: Partial<Hook>): Hook[] => [
  {
    type: "mcp_tool",
    server,
    tool,
    timeout: HOOK_TIMEOUT_SECONDS,
    input: { session: "${session_id}", cwd: "${cwd}", ...input },
    ...more,
  },
];

const TOOL_CALL = { tool: "${tool_name}", call: "${tool_use_id}", input: "${tool_input}" };
/** As Claude Code spells them, by `install` or in the plugin. */
const OUR_TOOLS = `mcp__(plugin_${SERVER_NAME}_)?${SERVER_NAME}__.*`;

const matching = (tools: readonly string[]) => `^(${tools.join("|")})$`;

const PROMPT = { prompt: "${prompt}" };
const TRANSCRIPT = { transcript: "${transcript_path}" };
/** In seconds, for a hook that waits for the person. */
const A_DAY = 86_400;

/** Codex fails a hook that names a field which the event lacks. Its calls to our tools say where they come from. */
export function codexHooks(server: string): Hooks {
  const matcher = matching(OWN_TOOLS.codex);
  const waiting = { timeout: A_DAY, statusMessage: "onlythis: a plan waits for your answer in the browser" };
  return {
    UserPromptSubmit: [{ hooks: hookOn(server, "prompt_context", { ...PROMPT, ...TRANSCRIPT }) }],
    PreToolUse: [{ matcher, hooks: hookOn(server, "before_tool", TOOL_CALL) }],
    PostToolUse: [{ matcher, hooks: hookOn(server, "after_tool", TOOL_CALL) }],
    Stop: [{ hooks: hookOn(server, "turn_ended", { turn: "${turn_id}", ...TRANSCRIPT }, waiting) }],
  };
}

/** Only a hook learns the session and folder of a call to one of our tools, so there is one before those too. */
export function claudeHooks(server: string, command: HookCommand): Hooks {
  const run = { type: "command", ...command };
  const wake = { ...run, asyncRewake: true, rewakeSummary: WAKE_TITLE, rewakeMessage: "The person pressed a button." };
  const matcher = matching(OWN_TOOLS.claude);
  const ended = { ...TOOL_CALL, ranFor: "${duration_ms}" };
  return {
    UserPromptSubmit: [{ hooks: hookOn(server, "prompt_context", PROMPT) }],
    PreToolUse: [
      { matcher: matching([...OWN_TOOLS.claude, OUR_TOOLS]), hooks: hookOn(server, "before_tool", TOOL_CALL) },
    ],
    PostToolUse: [{ matcher, hooks: hookOn(server, "after_tool", ended) }],
    PostToolUseFailure: [{ matcher, hooks: hookOn(server, "after_tool", { ...ended, failed: "true" }) }],
    PermissionRequest: [
      { matcher: "ExitPlanMode", hooks: hookOn(server, "plan_ready", { input: "${tool_input}" }, { timeout: A_DAY }) },
    ],
    PostToolBatch: [{ hooks: hookOn(server, "tools_ended", { subagent: "${agent_id}" }) }],
    Stop: [{ hooks: hookOn(server, "turn_ended", {}) }],
    SessionStart: [{ hooks: [run] }, { matcher: "clear", hooks: hookOn(server, "session_cleared", {}) }],
    // What this hook answers replaces the list of watched files.
    CwdChanged: [{ hooks: [run] }],
    FileChanged: [{ matcher: BELL, hooks: [wake] }],
    SessionEnd: [{ hooks: [run] }],
  };
}

/** `hooks` with ours replaced by `ours`, which may be empty. Everyone else's stay as they are. */
export function withOurHooks(hooks: Hooks, ours: Hooks): Hooks {
  const isOurs = (hook: Hook) => hook.type === "mcp_tool" && hook.server === SERVER_NAME;
  const result: Hooks = {};
  for (const event of Object.keys({ ...hooks, ...ours })) {
    const before = hooks[event] ?? [];
    const wanted = ours[event] ?? [];
    const holdingOurs = before.filter((group) => group.hooks?.some(isOurs));
    if (isDeepStrictEqual(holdingOurs, wanted)) {
      result[event] = before;
      continue;
    }
    const others = before.flatMap((group) => {
      if (!holdingOurs.includes(group)) return [group];
      const rest = group.hooks?.filter((hook) => !isOurs(hook)) ?? [];
      return rest.length > 0 ? [{ ...group, hooks: rest }] : [];
    });
    // Ours keep their place, and so do those after them.
    const place = before.findIndex((group) => group.hooks?.every(isOurs) && holdingOurs.includes(group));
    const next = others.toSpliced(place < 0 ? others.length : place, 0, ...wanted);
    if (next.length > 0) result[event] = next;
  }
  return result;
}
