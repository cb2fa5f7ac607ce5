import { existsSync, readFileSync, watchFile } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { Refusal, systemReason } from "../model/errors.ts";
import { parseSettings } from "../model/json/settings.ts";

/** By `install`, Claude Code's hooks are a plugin in its folder of skills, so that one project can turn them off. */
export const HOOKS_PLUGIN = "onlythis-hooks";
export const HOOKS_PLUGIN_ID = `${HOOKS_PLUGIN}@skills-dir`;

const POLL_MS = 2000;

const shape = z.object({
  disableAllHooks: z.boolean().optional(),
  enabledPlugins: z.record(z.string(), z.union([z.boolean(), z.array(z.string())])).optional(),
});

/** Claude Code skips the whole of a file that does not parse, or in which a setting has the wrong type. */
function readSettings(file: string): z.infer<typeof shape> & { fault?: string } {
  try {
    return parseSettings(existsSync(file) ? readFileSync(file, "utf8") : "", file, shape);
  } catch (error) {
    return { fault: error instanceof Refusal ? error.message : `${file} cannot be read (${systemReason(error)}).` };
  }
}

export const claudeFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

export const hooksPluginFolder = (): string => join(claudeFolder(), "skills", HOOKS_PLUGIN);

/** A later one overrides an earlier. */
const settingsFiles = (folders: string[]) => [
  join(claudeFolder(), "settings.json"),
  ...["settings.json", "settings.local.json"].flatMap((name) => folders.map((each) => join(each, ".claude", name))),
];

/** What is wrong with each file that a session in these folders skips. */
export const settingsFaults = (folders: string[]): string[] =>
  [...new Set(settingsFiles(folders))].flatMap((file) => readSettings(file).fault ?? []);

/** The file whose setting turns our hooks off for a session in these folders, if there is one. */
export function hooksOffIn(folders: string[], isPlugin: boolean): string | undefined {
  const all = settingsFiles(folders).map((file) => {
    const { disableAllHooks, enabledPlugins } = readSettings(file);
    return { file, disableAllHooks, isEnabled: isPlugin ? undefined : enabledPlugins?.[HOOKS_PLUGIN_ID] };
  });
  const hooks = all.findLast(({ disableAllHooks }) => disableAllHooks !== undefined);
  const plugin = all.findLast(({ isEnabled }) => isEnabled !== undefined);
  return hooks?.disableAllHooks ? hooks.file : plugin?.isEnabled === false ? plugin.file : undefined;
}

/**
 * Hooks can be turned off while our server runs on, and then simply fall silent. Only the settings show it, so this
 * watches them, and tells of each turn to off or to on. It polls, since most of the files and their folders are absent.
 */
export function watchHooks(folders: string[], turned: (areOff: boolean) => void): void {
  const isPlugin = process.env.CLAUDE_PLUGIN_ROOT !== undefined;
  const own = [hooksPluginFolder()].filter((folder) => !isPlugin && existsSync(folder));
  const check = () => !own.every(existsSync) || hooksOffIn(folders, isPlugin) !== undefined;
  let areOff = check();
  for (const file of [...own, ...settingsFiles(folders)])
    watchFile(file, { interval: POLL_MS, persistent: false }, () => {
      if (check() === areOff) return;
      areOff = !areOff;
      turned(areOff);
    });
}
