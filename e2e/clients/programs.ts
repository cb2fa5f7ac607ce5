import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../../bin/npm.js";
import { installPackages } from "../../scripts/packages.js";

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@modelcontextprotocol/inspector": "2.19.0",
  "@openai/codex": "0.177.4",
};

/** The tests' own copies of the real clients. They are large, so every checkout shares them. */
export const programsFolder = join(cacheFolder, "test-clients");

/** Folders for PATH. No install script has run, so Claude Code's binary is taken from its platform's package. */
export const programPaths = [
  join(programsFolder, `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}`),
  join(programsFolder, "node_modules/.bin"),
];

export function installPrograms(): void {
  mkdirSync(programsFolder, { recursive: true });
  writeFileSync(join(programsFolder, "package.json"), JSON.stringify({ private: true, dependencies: PINNED }));
  installPackages(programsFolder);
}
