import { DaemonClient, judgeSignature, knownProjects, type Project, readTokens, sign } from "../daemon/client/index.ts";
import { Refusal } from "../model/errors.ts";

/** The key names its project and board and is signed, so a view still works with a new process. */
export function keyFor(project: Project, board: string): string | undefined {
  const tokens = readTokens(project);
  return tokens && [project.id, Buffer.from(board).toString("base64url"), sign(tokens, "view", board)].join(".");
}

const daemons = new Map<string, DaemonClient>();

export function unlock(key: string): { daemon: DaemonClient; board: string } {
  const [id, encoded = "", signature = ""] = key.split(".");
  const board = Buffer.from(encoded, "base64url").toString();
  const project = knownProjects().find((known) => known.id === id);
  const tokens = project && readTokens(project);
  if (!project || !tokens || judgeSignature(tokens, signature, "view", board) !== "valid") {
    throw new Refusal(
      "READ_ONLY",
      "This is not the key of a board shown in the chat, or it has expired.",
      "Ask for the board to be shown again.",
    );
  }
  const daemon = daemons.get(project.root) ?? new DaemonClient(project);
  daemons.set(project.root, daemon);
  return { daemon, board };
}
