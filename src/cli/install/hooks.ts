// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the client fills these in when a hook fires.

export const SERVER_NAME = "onlythis";

export interface Hook {
  type: string;
  server?: string;
  tool?: string;
  input?: Record<string, string>;
}

/** The `hooks` value of a settings file: for each event, groups of hooks. Claude Code and Codex share this shape. */
export type Hooks = Record<string, { matcher?: string; hooks?: Hook[] }[]>;

/** Resolves pasted links and the queue before the model's first request. */
export function promptHooks(server: string): Hooks {
  const input = { prompt: "${prompt}", cwd: "${cwd}" };
  return { UserPromptSubmit: [{ hooks: [{ type: "mcp_tool", server, tool: "prompt_context", input }] }] };
}

/** Also credits Claude Code's own file edits to its conversation. */
export function claudeHooks(server: string): Hooks {
  const input = { path: "${tool_input.file_path}", tool: "${tool_name}" };
  const credit = { type: "mcp_tool", server, tool: "edit_credit", input };
  return { ...promptHooks(server), PostToolUse: [{ matcher: "Edit|Write|MultiEdit", hooks: [credit] }] };
}
