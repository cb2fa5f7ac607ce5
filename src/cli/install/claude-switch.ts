import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../model/errors.ts";
import { type Projects, readConfig, readText, replaceConfig, replaceJson, type Step } from "./client.ts";
import { PLUGIN_SERVER, SERVER_NAME } from "./hooks.ts";

interface Entry {
  disabledMcpServers?: string[];
}

const keyOf = (root: string) => (process.platform === "win32" ? root.replaceAll("\\", "/") : root);

const IGNORING = "# onlythis wrote this, with the settings that it hides.\n/settings.local.json\n/.gitignore\n";

/** Claude Code has git ignore this file only if it made it. One that we make is ignored too, and goes once it is empty. */
function writeLocal(file: string, settings: object): string {
  const folder = dirname(file);
  const ignore = join(folder, ".gitignore");
  if (!existsSync(file) && !existsSync(ignore)) replaceConfig(ignore, IGNORING);
  // No backup: it would lie in the project, and this step undoes itself.
  if (JSON.stringify(settings) !== "{}" || readText(ignore) !== IGNORING)
    return replaceJson(file, settings, { backup: false });
  for (const ours of [file, ignore]) rmSync(ours);
  if (readdirSync(folder).length === 0) rmdirSync(folder);
  return `by removing ${file}`;
}

/** Through a link, the setting could reach other projects, or all of them. */
function refuseLink(file: string): void {
  const link = [dirname(file), file].find((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  if (!link) return;
  throw new Refusal(
    "SAVE_FAILED",
    `${link} is a link, so the hooks cannot be turned off for this project alone.`,
    "Replace the link with a copy, and try again.",
  );
}

/**
 * Claude Code's switch under `/mcp` leaves a server's hooks on, and reports each as failed. It cannot turn the person's
 * own hooks off for one project, but it can a plugin's. So ours are always in one, which is made to follow the switch.
 */
export function claudeSwitch(stateFile: string, plugins: () => string[], isPlugin: () => boolean): Projects {
  const read = () => readConfig<{ projects: Record<string, Entry> }>(stateFile, JSON.parse);
  const server = () => (isPlugin() ? PLUGIN_SERVER : SERVER_NAME);
  const isOff = (root: string) => read().projects?.[keyOf(root)]?.disabledMcpServers?.includes(server()) === true;

  function serverStep(root: string, isOn: boolean): Step[] {
    const run = () => {
      const config = read();
      const entry = config.projects?.[keyOf(root)];
      const others = entry?.disabledMcpServers?.filter((name) => name !== server()) ?? [];
      const next = { ...entry, disabledMcpServers: isOn ? others : [...others, server()] };
      return replaceJson(stateFile, { ...config, projects: { ...config.projects, [keyOf(root)]: next } });
    };
    return isOff(root) === isOn ? [{ what: `turn the server ${isOn ? "on" : "off"} in ${root}`, run }] : [];
  }

  function hooksStep(root: string, isOn: boolean): Step[] {
    const local = join(root, ".claude/settings.local.json");
    const settings = readConfig<{ enabledPlugins: Record<string, boolean> }>(local, JSON.parse);
    const differing = plugins().filter((id) => (settings.enabledPlugins?.[id] ?? true) !== isOn);
    const changes = Object.fromEntries(differing.map((id) => [id, isOn ? undefined : false]));
    const enabledPlugins = { ...settings.enabledPlugins, ...changes };
    const isEmpty = JSON.stringify(enabledPlugins) === "{}";
    const run = () => {
      if (!isOn) refuseLink(local);
      return writeLocal(local, { ...settings, enabledPlugins: isEmpty ? undefined : enabledPlugins });
    };
    return differing.length > 0 ? [{ what: `turn the hooks ${isOn ? "on" : "off"} in ${root}`, run }] : [];
  }

  return { isOff, hooksStep, turn: (root, isOn) => [...hooksStep(root, isOn), ...serverStep(root, isOn)] };
}
