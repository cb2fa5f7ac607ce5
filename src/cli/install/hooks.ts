// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the client fills these in when a hook fires.

import { isDeepStrictEqual } from "node:util";
import { HOOK_TIMEOUT_SECONDS, OWN_TOOLS } from "../../model/own-tools.ts";

export const SERVER_NAME = "onlythis";

/** A plugin's id is `<plugin>@<marketplace>`. */
export const isOurPlugin = (id: string): boolean => id.startsWith(`${SERVER_NAME}@`);

/** What Claude Code calls the plugin's server. */
export const PLUGIN_SERVER = `plugin:${SERVER_NAME}:${SERVER_NAME}`;

interface Hook {
  type: string;
  server?: string;
  tool?: string;
  timeout?: number;
  input?: Record<string, string>;
}

/** The `hooks` value of a settings file: for each event, groups of hooks. Claude Code and Codex share this shape. */
export type Hooks = Record<string, { matcher?: string; hooks?: Hook[] }[]>;

const hookOn = (server: string, tool: string, input: Record<string, string>): Hook[] => [
  {
    type: "mcp_tool",
    server,
    tool,
    timeout: HOOK_TIMEOUT_SECONDS,
    input: { session: "${session_id}", cwd: "${cwd}", ...input },
  },
];

const TOOL_CALL = { tool: "${tool_name}", call: "${tool_use_id}", input: "${tool_input}" };
/** As Claude Code spells them, by `install` or in the plugin. */
const OUR_TOOLS = `mcp__(plugin_${SERVER_NAME}_)?${SERVER_NAME}__.*`;

const matching = (tools: readonly string[]) => `^(${tools.join("|")})$`;

const onPrompt = (server: string) => [{ hooks: hookOn(server, "prompt_context", { prompt: "${prompt}" }) }];

/** Codex fails a hook that names a field which the event lacks. Its calls to our tools say where they come from. */
export function codexHooks(server: string): Hooks {
  const matcher = matching(OWN_TOOLS.codex);
  return {
    UserPromptSubmit: onPrompt(server),
    PreToolUse: [{ matcher, hooks: hookOn(server, "before_tool", TOOL_CALL) }],
    PostToolUse: [{ matcher, hooks: hookOn(server, "after_tool", TOOL_CALL) }],
  };
}

/** Only a hook learns the session and folder of a call to one of our tools, so there is one before those too. */
export function claudeHooks(server: string): Hooks {
  const matcher = matching(OWN_TOOLS.claude);
  const ended = { ...TOOL_CALL, ranFor: "${duration_ms}" };
  return {
    UserPromptSubmit: onPrompt(server),
    PreToolUse: [
      { matcher: matching([...OWN_TOOLS.claude, OUR_TOOLS]), hooks: hookOn(server, "before_tool", TOOL_CALL) },
    ],
    PostToolUse: [{ matcher, hooks: hookOn(server, "after_tool", ended) }],
    PostToolUseFailure: [{ matcher, hooks: hookOn(server, "after_tool", { ...ended, failed: "true" }) }],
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
    if (others.length + wanted.length > 0) result[event] = [...others, ...wanted];
  }
  return result;
}
