import { createRequire } from "node:module";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { programsFolder } from "./programs.ts";

const SIZE = { cols: 140, rows: 50 };

/** A program on a pseudo-terminal, and the screen that a person would see of it. */
export function openTerminal(command: string, args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
  const load = createRequire(join(programsFolder, "package.json"));
  const { Terminal: Screen } = load("@xterm/headless");
  const screen = new Screen({ ...SIZE, allowProposedApi: true });
  const child = load("@lydell/node-pty").spawn(command, args, { ...SIZE, ...options, name: "xterm-256color" });
  const ended = new Promise((resolve) => child.onExit(resolve));
  child.onData((data: string) => screen.write(data));
  // Both clients ask the terminal about itself as they start.
  screen.onData((data: string) => child.write(data));

  function text(): string {
    const lines = screen.buffer.active;
    return Array.from({ length: lines.length }, (_, row) => lines.getLine(row).translateToString(true)).join("\n");
  }
  const shows = (words: string) => expect.poll(text, { intervals: [50], timeout: 30_000 }).toContain(words);
  const press = (keys: string): void => child.write(keys);
  return {
    text,
    shows,
    press,
    /** Enter comes once the line shows. Together they would be taken for a paste. */
    async enter(line: string) {
      press(`\x1b[200~${line}\x1b[201~`);
      await shows(line);
      press("\r");
    },
    async close() {
      child.kill();
      await ended;
    },
  };
}

export type Terminal = ReturnType<typeof openTerminal>;
