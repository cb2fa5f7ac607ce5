// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the text of a program.

import type { HookCommand } from "./hooks.ts";

/** What the mod tells `onlythis claude-hook`, in the place of one of Claude Code's events. */
export const SWITCHED = "ServerSwitched";

/**
 * The files of a mod, which is code that a plugin has Claude Code run. Nothing else hears the switch under `/mcp` and
 * can have the running session load its plugins again. Mods can be forbidden, so the fence does not rest on this one.
 * It is text because Claude Code reads the names of its calls from the source, which a bundler would change.
 */
export function switchMod(server: string, { command, args }: HookCommand): Record<string, string> {
  const code = `// onlythis wrote this. It makes its hooks follow its server's switch under /mcp.
const SERVER = ${JSON.stringify(server)};
const COMMAND = ${JSON.stringify([command, ...args])};

const isOnIn = (servers) => servers?.filter(({ name }) => name === SERVER).map(({ state }) => state !== "disabled")[0];

async function follow($, isOn) {
  const env = await $.process.hookEnv();
  const argv = COMMAND.map((word) => word.replace("\${CLAUDE_PLUGIN_ROOT}", () => env.CLAUDE_PLUGIN_ROOT));
  const stdin = JSON.stringify({ hook_event_name: "${SWITCHED}", isOn });
  const { stdout, stderr } = await $.process.run(argv, { env, stdin });
  const said = (stdout + stderr).trim();
  if (said) $.ui.log(said);
  // This waits until the session is idle, which the next flip must not.
  $.command.run({ command: "reload-plugins", args: "--force" }).catch(() => {});
}

export function register(on) {
  on("state.set", { plugin: "engine", key: "servers" }, async ($, e, next) => {
    const [wasOn, isOn] = [isOnIn(e.previous), isOnIn(e.value)];
    const result = await next(e);
    if (wasOn !== undefined && isOn === !wasOn) await follow($, isOn);
    return result;
  });
}
`;
  return { "hooks/hooks.json": '{ "hooks": {}, "modules": ["./switch.js"] }\n', "hooks/switch.js": code };
}
