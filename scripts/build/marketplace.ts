import { cpSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { switchMod } from "../../src/cli/install/claude-mod.ts";
import { claudeHooks, codexHooks, PLUGIN_COMMAND, PLUGIN_SERVER, SERVER_NAME } from "../../src/cli/install/hooks.ts";
import { root } from "../root.ts";
import { buildIfStale } from "./stamp.ts";

const { name, description, license } = manifest;
const owner = { name: "The onlythis contributors" };
const PLUGIN = `plugins/${name}`;

/** Each client reads its own manifests and ignores the other's. */
function manifests(version: string): Record<string, unknown> {
  const about = { name, version, description, license, author: owner };
  const server = (executable: string) => ({ command: "node", args: [executable, "mcp"] });
  return {
    ".claude-plugin/marketplace.json": {
      name,
      description,
      owner,
      plugins: [{ name, description, source: `./${PLUGIN}` }],
    },
    [`${PLUGIN}/.claude-plugin/plugin.json`]: {
      ...about,
      mcpServers: { [SERVER_NAME]: server(`\${CLAUDE_PLUGIN_ROOT}/bin/onlythis.js`) },
      hooks: claudeHooks(PLUGIN_SERVER, PLUGIN_COMMAND),
    },

    ".agents/plugins/marketplace.json": { name, plugins: [{ name, source: { source: "local", path: `./${PLUGIN}` } }] },
    [`${PLUGIN}/.codex-plugin/plugin.json`]: {
      ...about,
      skills: "./skills/",
      mcpServers: "./codex/mcp.json",
      hooks: "./codex/hooks.json",
    },
    // Codex expands no variables here, but takes `cwd` as relative to the plugin.
    [`${PLUGIN}/codex/mcp.json`]: { mcpServers: { [SERVER_NAME]: { ...server("bin/onlythis.js"), cwd: "." } } },
    [`${PLUGIN}/codex/hooks.json`]: { hooks: codexHooks(SERVER_NAME) },

    [`${PLUGIN}/package.json`]: { name, version: manifest.version, license, type: "module" },
  };
}

/** Copies the built product into a marketplace that Claude Code and Codex install from as it is. */
export async function buildMarketplace(): Promise<void> {
  await buildIfStale("marketplace", async (folder) => {
    const built = globSync("dist/*", { cwd: root }).filter((path) => join(root, path) !== folder);
    for (const path of ["bin", "LICENSE", ...built]) {
      cpSync(join(root, path), join(folder, PLUGIN, path), { recursive: true });
    }
    cpSync(join(root, "plugin"), join(folder, PLUGIN), { recursive: true });

    // Clients keep a plugin by its version, so each build needs its own.
    const { builtAt } = JSON.parse(readFileSync(join(root, "dist/build.json"), "utf8"));
    const write = (path: string, text: string) => {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    };
    for (const [path, value] of Object.entries(manifests(`${manifest.version}-${builtAt}`)))
      write(path, `${JSON.stringify(value, null, 2)}\n`);
    for (const [path, text] of Object.entries(switchMod(PLUGIN_SERVER, PLUGIN_COMMAND)))
      write(join(PLUGIN, path), text);

    const sources = [
      "bin/*",
      "plugin/**/*.md",
      "dist/build.json",
      "package.json",
      "src/cli/install/claude-mod.ts",
      "src/cli/install/hooks.ts",
      "src/model/bell.ts",
      "src/model/own-tools.ts",
    ];
    return { files: globSync(sources, { cwd: root }).map((file) => join(root, file)) };
  });
}
