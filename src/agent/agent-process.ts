import { join } from "node:path";
import type { Answers } from "./channel.ts";
import type { AgentCalls, CallsFromAgent } from "./protocol.ts";
import { Supervisor } from "./supervisor.ts";

export type AgentProcess = Supervisor<AgentCalls, CallsFromAgent>;

interface Options {
  projectRoot: string;
  /** The person's onlythis folder, where keys and endpoints are kept. */
  home: string;
  answers: Answers<CallsFromAgent>;
  beforeStart(): void;
}

/** The process that holds Pi, so that the daemon never pays for importing it. */
export const superviseAgent = ({ projectRoot, home, answers, beforeStart }: Options): AgentProcess =>
  new Supervisor<AgentCalls, CallsFromAgent>({
    name: "The agent's process",
    entry: new URL("./child/pi/main.ts", import.meta.url),
    args: [projectRoot, join(home, "agent")],
    // Not the project, so that nothing in it can be mistaken for Pi's configuration (A4).
    cwd: home,
    answers,
    beforeStart,
  });
