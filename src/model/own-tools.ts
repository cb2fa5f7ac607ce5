/** The clients' own tools that our hooks hold to the fence and record (P10). `tools/own/uses.ts` reads their calls. */
export const OWN_TOOLS = {
  claude: ["Read", "Edit", "Write", "NotebookEdit", "Grep", "Glob", "Bash", "PowerShell", "Monitor"],
  codex: ["Bash", "apply_patch", "view_image"],
} as const;

export type OwnToolName = (typeof OWN_TOOLS)[keyof typeof OWN_TOOLS][number];

const NAMES: ReadonlySet<string> = new Set(Object.values(OWN_TOOLS).flat());

export const isOwnTool = (name: string): name is OwnToolName => NAMES.has(name);

/** The name by which Claude Code introduces itself. It alone lets a hook ask the person, and expands `@file`. */
export const CLAUDE_CODE = "claude-code";

/** A client lets a tool run if its hook times out, so we give up on the daemon well before that. */
export const HOOK_TIMEOUT_SECONDS = 25;

/** With no fence only a receipt is at stake, so the tool goes ahead after this long. */
export const UNFENCED_HOOK_SECONDS = 4;

/** A file in the project's state folder, which is there for as long as a fence is up. */
export const FENCE_MARKER = "fenced";

/** Where the plans of clients' plan modes are copied to be reviewed. */
export const PLANS_FOLDER = ".onlythis/plans";

export const isPlanCopy = (path: string): boolean => path.startsWith(`${PLANS_FOLDER}/`);

/** What a client is woken with, by which its prompt hook knows a wake. The second sentence is for when that hook fails. */
export const WAKE_TITLE = "Sent from onlythis";
export const WAKE_MESSAGE = `${WAKE_TITLE}. If nothing came with this message, call its canvas_pull tool.`;
