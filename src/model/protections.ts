import { type Conversation, HOOKS, type Hook } from "./receipt.ts";

export interface Protection {
  hook: Hook;
  /** What holds while the hook is heard. */
  says: string;
  isLive: boolean;
}

const SAYS: Record<Hook, string> = {
  prompt: "It is told of the fence and the queue with each prompt",
  before: "The fence binds its own tools",
  after: "Its own reads, edits and commands are in History",
};

const ADVICE: [client: RegExp, name: string, then: string][] = [
  [/codex/i, "codex", "start Codex again, and trust the onlythis hooks under /hooks"],
  [/claude.?code/i, "claude-code", "start Claude Code again, and check that /hooks lists onlythis"],
];

/**
 * What holds for an MCP client beyond our own tools (P10). A hook counts only once it has been heard, so `advice` says
 * what to do if one stays silent. Undefined for a conversation that has only our tools.
 */
export function protectionsOf({ kind, client, heard = [] }: Conversation, command: string) {
  if (kind !== "mcp") return undefined;
  const protections = HOOKS.map((hook): Protection => ({ hook, says: SAYS[hook], isLive: heard.includes(hook) }));
  if (protections.every(({ isLive }) => isLive)) return { protections };
  const [, name, then] = ADVICE.find(([pattern]) => pattern.test(client)) ?? [];
  const when = heard.includes("prompt") ? "it has used a tool of its own" : "its next prompt";
  const advice = name
    ? `If this stays so after ${when}, its hooks are off. Run \`${command} install ${name}\`, ${then}.`
    : "This client has no hooks, so the fence binds only the onlythis tools.";
  return { protections, advice };
}
