import { DaemonClient, knownProjects, type Project, readTokens, sameSecret, sign } from "../daemon/client/index.ts";
import { Refusal } from "../model/errors.ts";

/** The key names its project and board and is signed, so a view in an old chat still works with a new process. */
export function keyFor(project: Project, board: string): string | undefined {
  const tokens = readTokens(project);
  return tokens && [project.id, Buffer.from(board).toString("base64url"), sign(tokens, "view", board)].join(".");
}

const daemons = new Map<string, DaemonClient>();

export function unlock(key: string): { daemon: DaemonClient; board: string } {
  const [id, encoded = ""] = key.split(".");
  const board = Buffer.from(encoded, "base64url").toString();
  const project = knownProjects().find((known) => known.id === id);
  const expected = project && keyFor(project, board);
  if (!project || !expected || !sameSecret(key, expected)) {
    throw new Refusal(
      "READ_ONLY",
      "This is not the key of a board shown in the chat.",
      "Ask for the board to be shown again.",
    );
  }
  const daemon = daemons.get(project.root) ?? new DaemonClient(project);
  daemons.set(project.root, daemon);
  return { daemon, board };
}
