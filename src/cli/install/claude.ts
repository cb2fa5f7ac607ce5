import { existsSync, readdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import {
  claudeFolder,
  HOOKS_PLUGIN,
  HOOKS_PLUGIN_ID,
  hooksOffIn,
  hooksPluginFolder,
  settingsFaults,
} from "../../mcp/claude-settings.ts";
import { switchMod } from "./claude-mod.ts";
import { claudeSwitch } from "./claude-switch.ts";
import {
  type Client,
  isOnPath,
  pluginHooksIn,
  readConfig,
  readText,
  replaceConfig,
  replaceJson,
  run,
  type Server,
  type Step,
} from "./client.ts";
import { claudeHooks, type Hooks, isOurPlugin, PLUGIN_COMMAND, PLUGIN_SERVER, SERVER_NAME } from "./hooks.ts";

const MANIFEST = ".claude-plugin/plugin.json";

/** A JSON file that lists servers under `mcpServers`. */
function serverList(file: string): Pick<Client, "server" | "setServer"> {
  const read = () => readConfig<{ mcpServers: Record<string, Server> }>(file, JSON.parse);
  return {
    server: () => read().mcpServers?.[SERVER_NAME],
    setServer(server) {
      const config = read();
      return replaceJson(file, { ...config, mcpServers: { ...config.mcpServers, [SERVER_NAME]: server } });
    },
  };
}

/** The mod is in a plugin of its own, which stays on so that it can bring the hooks back. */
const SWITCH_PLUGIN = "onlythis-switch";

/** The text of each file of our two plugins, by its path in Claude Code's folder of skills. */
function pluginFiles({ command, args = [], env }: Server): [string, string][] {
  // A hook's entry has no environment of its own.
  const hook = {
    command,
    args: [...args.slice(0, args.indexOf("mcp")), "claude-hook", env?.ONLYTHIS_HOME ?? []].flat(),
  };
  const manifest = (name: string, does: string, hooks?: Hooks): [string, string] => [
    join(name, MANIFEST),
    `${JSON.stringify({ name, description: `${does} \`onlythis install\` writes this.`, hooks }, null, 2)}\n`,
  ];
  return [
    manifest(HOOKS_PLUGIN, "The hooks of the onlythis MCP server.", claudeHooks(SERVER_NAME, hook)),
    manifest(SWITCH_PLUGIN, "Turns the onlythis hooks off and on with its server."),
    ...Object.entries(switchMod(SERVER_NAME, hook)).map(([path, text]): [string, string] => [
      join(SWITCH_PLUGIN, path),
      text,
    ]),
  ];
}

/** The folders are all ours, so they need no backup. */
function pluginsStep(skills: string, server: Server | undefined): Step | undefined {
  const present = [HOOKS_PLUGIN, SWITCH_PLUGIN].filter((name) => existsSync(join(skills, name, MANIFEST)));
  const step = (verb: string, act: () => void): Step => ({
    what: `${verb} the hooks`,
    run() {
      act();
      return `in ${skills}`;
    },
  });
  if (!server) {
    if (present.length === 0) return undefined;
    return step("remove", () => {
      for (const name of present) rmSync(join(skills, name), { recursive: true });
    });
  }
  const stale = pluginFiles(server).filter(([path, text]) => readText(join(skills, path)) !== text);
  if (stale.length === 0) return undefined;
  return step(present.length > 0 ? "update" : "add", () => {
    for (const [path, text] of stale) replaceConfig(join(skills, path), text, { backup: false });
  });
}

export function claudeCode(): Client {
  const folder = claudeFolder();
  const settingsFile = join(folder, "settings.json");
  const stateFile = join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
  const list = serverList(stateFile);
  const plugins = () => {
    const { enabledPlugins = {} } = readConfig<{ enabledPlugins: Record<string, boolean> }>(settingsFile, JSON.parse);
    return Object.keys(enabledPlugins).filter((id) => enabledPlugins[id] && isOurPlugin(id));
  };
  const hasPlugin = () => plugins().length > 0;
  return {
    names: ["claude-code", "claude"],
    title: "Claude Code",
    knowsFolder: true,
    isPresent: () => isOnPath("claude") || existsSync(folder),
    hasPlugin,
    plugin: {
      copies: () => pluginHooksIn(folder, MANIFEST),
      hooks: claudeHooks(PLUGIN_SERVER, PLUGIN_COMMAND),
      update: "claude plugin marketplace update onlythis && claude plugin update onlythis@onlythis",
    },
    projects: claudeSwitch(stateFile, () => (hasPlugin() ? plugins() : [HOOKS_PLUGIN_ID]), hasPlugin),
    hooksStep: (server) => pluginsStep(dirname(hooksPluginFolder()), server),
    hooksOffIn: (root) => hooksOffIn(root ? [root] : [], hasPlugin()),
    settingsFaults: (root) => settingsFaults(root ? [root] : []),
    server: list.server,
    setServer(server) {
      if (!isOnPath("claude")) return list.setServer(server);
      if (list.server()) run("claude", ["mcp", "remove", "--scope", "user", SERVER_NAME]);
      if (server) run("claude", ["mcp", "add-json", "--scope", "user", SERVER_NAME, JSON.stringify(server)]);
      return "with `claude mcp`";
    },
    settings: {
      file: settingsFile,
      // Any that are there are an earlier release's.
      hooks: {},
      rulePrefix: { installed: `mcp__${SERVER_NAME}__`, plugin: `mcp__plugin_${SERVER_NAME}_${SERVER_NAME}__` },
    },
    nextStep: 'Start `claude` in a project and say: "Put a hello card on the board and open it."',
    removePlugin: "claude plugin uninstall onlythis@onlythis",
  };
}

function applicationData(): string {
  if (process.platform === "darwin") return join(homedir(), "Library/Application Support");
  if (process.platform === "win32") {
    const { APPDATA, LOCALAPPDATA } = process.env;
    return (
      storeData(LOCALAPPDATA || join(homedir(), "AppData/Local")) ?? (APPDATA || join(homedir(), "AppData/Roaming"))
    );
  }
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

/** Windows gives the Store build a private copy of `%APPDATA%`, and that is where it looks first. */
export function storeData(localAppData: string): string | undefined {
  const packages = join(localAppData, "Packages");
  return (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache/Roaming"))
    .find((folder) => existsSync(join(folder, "Claude")));
}

export function claudeDesktop(): Client {
  const file = join(applicationData(), "Claude/claude_desktop_config.json");
  return {
    names: ["claude-desktop"],
    title: "Claude Desktop",
    knowsFolder: false,
    isPresent: () => existsSync(dirname(file)),
    hasPlugin: () => false,
    ...serverList(file),
    nextStep: "Quit Claude Desktop and start it again.",
  };
}
