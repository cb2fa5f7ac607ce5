// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the client fills these in when a hook fires.

import { isDeepStrictEqual } from "node:util";

export const SERVER_NAME = "onlythis";

/** A plugin's id is `<plugin>@<marketplace>`. */
export const isOurPlugin = (id: string): boolean => id.startsWith(`${SERVER_NAME}@`);

interface Hook {
  type: string;
  server?: string;
  tool?: string;
  input?: Record<string, string>;
}

/** The `hooks` value of a settings file: for each event, groups of hooks. Claude Code and Codex share this shape. */
export type Hooks = Record<string, { matcher?: string; hooks?: Hook[] }[]>;

/** Resolves pasted links and the queue before the model's first request. */
export function promptHooks(server: string): Hooks {
  const hook = (tool: string, input: object) => [
    { type: "mcp_tool", server, tool, input: { session: "${session_id}", cwd: "${cwd}", ...input } },
  ];
  return {
    UserPromptSubmit: [{ hooks: hook("prompt_context", { prompt: "${prompt}" }) }],
    PreToolUse: [{ matcher: "mcp__.*onlythis__.*", hooks: hook("before_tool", { call: "${tool_use_id}" }) }],
  };
}

/** Also credits Claude Code's own file edits to its conversation. */
export function claudeHooks(server: string): Hooks {
  const input = { path: "${tool_input.file_path}", tool: "${tool_name}" };
  const credit = { type: "mcp_tool", server, tool: "edit_credit", input };
  return { ...promptHooks(server), PostToolUse: [{ matcher: "Edit|Write|MultiEdit", hooks: [credit] }] };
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
