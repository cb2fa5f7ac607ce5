import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { cacheFolder } from "../../bin/npm.js";
import { installPackages } from "../../scripts/packages.js";

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@lydell/node-pty": "1.1.0",
  "@modelcontextprotocol/inspector": "2.19.0",
  "@openai/codex": "0.177.4",
  "@xterm/headless": "6.0.0",
};

/** The tests' own copies of the real clients, and a terminal for them. They are large, so every checkout shares them. */
export const programsFolder = join(cacheFolder, "test-clients");

/** Folders for PATH. No install script has run, so Claude Code's binary is taken from its platform's package. */
export const programPaths = [
  join(programsFolder, `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}`),
  join(programsFolder, "node_modules/.bin"),
];

export function installPrograms(): void {
  mkdirSync(programsFolder, { recursive: true });
  // Several workers get here at once. The system frees this lock even if its holder is killed.
  const lock = new DatabaseSync(join(programsFolder, "install.lock"), { timeout: 600_000 });
  try {
    lock.exec("BEGIN EXCLUSIVE");
    writeFileSync(join(programsFolder, "package.json"), JSON.stringify({ private: true, dependencies: PINNED }));
    installPackages(programsFolder);
  } finally {
    lock.close();
  }
}
