import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Projects, readConfig, replaceJson, type Server, type Step } from "./client.ts";
import { PLUGIN_SERVER, SERVER_NAME } from "./hooks.ts";

interface Entry {
  mcpServers?: Record<string, Server | undefined>;
  disabledMcpServers?: string[];
}

const OUR_NAMES = [SERVER_NAME, PLUGIN_SERVER];

const isIdle = (server: Server | undefined) => server?.args?.includes("--off") === true;
const keyOf = (root: string) => (process.platform === "win32" ? root.replaceAll("\\", "/") : root);

/**
 * Claude Code cannot turn off the person's hooks for one project, and reports each as failed if its server is disabled.
 * So there a server that does nothing stands in for ours. A plugin can be turned off together with its hooks.
 */
export function claudeProjects(file: string, plugins: () => string[]): Projects {
  const read = () => readConfig<{ projects: Record<string, Entry> }>(file, JSON.parse);

  function entryStep(key: string, what: string, idle: Server | undefined, enable: boolean): Step[] {
    const entry = read().projects?.[key] ?? {};
    const next = { ...entry };
    const own = entry.mcpServers?.[SERVER_NAME];
    if (idle || isIdle(own)) next.mcpServers = { ...entry.mcpServers, [SERVER_NAME]: idle };
    if (enable && entry.disabledMcpServers)
      next.disabledMcpServers = entry.disabledMcpServers.filter((name) => !OUR_NAMES.includes(name));
    const run = () => {
      const config = read();
      return replaceJson(file, { ...config, projects: { ...config.projects, [key]: next } });
    };
    return isDeepStrictEqual(next, entry) ? [] : [{ what, run }];
  }

  function pluginStep(root: string, what: string, isOn: boolean): Step[] {
    const local = join(root, ".claude/settings.local.json");
    const settings = readConfig<{ enabledPlugins: Record<string, boolean> }>(local, JSON.parse);
    const differing = plugins().filter((id) => (settings.enabledPlugins?.[id] ?? true) !== isOn);
    const changes = Object.fromEntries(differing.map((id) => [id, isOn ? undefined : false]));
    const run = () => replaceJson(local, { ...settings, enabledPlugins: { ...settings.enabledPlugins, ...changes } });
    return differing.length > 0 ? [{ what, run }] : [];
  }

  return {
    isDisabled: (root) => OUR_NAMES.some((name) => read().projects?.[keyOf(root)]?.disabledMcpServers?.includes(name)),
    turn(root, idle) {
      const what = `turn it ${idle ? "off" : "on"} in ${root}`;
      const standIn = plugins().length > 0 ? undefined : idle;
      return [...pluginStep(root, what, !idle), ...entryStep(keyOf(root), what, standIn, true)];
    },
    renew: (idle) =>
      Object.entries(read().projects ?? {}).flatMap(([key, entry]) =>
        isIdle(entry?.mcpServers?.[SERVER_NAME])
          ? entryStep(key, `${idle ? "update" : "remove"} its stand-in for ${key}`, idle, false)
          : [],
      ),
  };
}
