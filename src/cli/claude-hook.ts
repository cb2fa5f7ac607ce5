import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { findProject } from "../daemon/project/find.ts";
import { homeFolder } from "../daemon/project/home.ts";
import { bellOf, bellsFolder } from "../model/bell.ts";
import { orNothing } from "../model/errors.ts";
import { WAKE_MESSAGE } from "../model/own-tools.ts";
import { claudeCode } from "./install/claude.ts";
import { SWITCHED } from "./install/claude-mod.ts";

/** Claude Code starts a turn when a hook ends with this. */
const WAKE = 2;
const STORING_MS = 5000;
/** A session that crashes leaves its bell behind. */
const BELL_KEPT_MS = 30 * 24 * 3600_000;

/** A plugin that is off has no server to list under `/mcp`. */
const turnedOff = () =>
  "onlythis is turned off in this project, so its hooks are now too. " +
  `To undo that, enable it under ${claudeCode().hasPlugin() ? "/plugin, and then under " : ""}/mcp.`;

/** The session's folders, and the one for which Claude Code's file says that the server is off. */
function readSwitch() {
  const folder = process.env.CLAUDE_PROJECT_DIR;
  const { projects } = claudeCode();
  if (!folder || !projects) return undefined;
  const roots = [orNothing(() => findProject({ workingFolder: folder }).root) ?? folder, folder];
  return orNothing(() => ({ projects, roots, off: roots.find(projects.isOff) }));
}

/** The mod may hear of the switch before Claude Code has stored it, and only what is stored counts. */
async function untilStored(isOn: boolean): Promise<void> {
  const deadline = Date.now() + STORING_MS;
  while (!readSwitch()?.off !== isOn && Date.now() < deadline) await delay(50);
}

/**
 * Turns our hooks off or on in this project, if that is how the server's switch stands and they are not. Gives whether
 * it did. A file that cannot be read is for `doctor` to name.
 */
export function followSwitch(isOn: boolean): boolean {
  const stored = readSwitch();
  if (!stored) return false;
  const { projects, roots, off } = stored;
  const steps = orNothing(() => {
    if (off) return isOn ? [] : projects.hooksStep(off, false).map(({ run }) => run());
    return isOn ? roots.flatMap((root) => projects.hooksStep(root, true).map(({ run }) => run())) : [];
  });
  return Boolean(steps?.length);
}

function hangBell(home: string, bell: string): void {
  mkdirSync(dirname(bell), { recursive: true, mode: 0o700 });
  writeFileSync(bell, "", { flag: "a" });
  for (const name of readdirSync(bellsFolder(home))) {
    const folder = join(bellsFolder(home), name);
    const isOld = folder !== dirname(bell) && Date.now() - statSync(folder).mtimeMs > BELL_KEPT_MS;
    if (isOld) rmSync(folder, { recursive: true, force: true });
  }
}

/** Claude Code's hooks that must work with no server: as a session starts and ends, when its bell rings, and when the server is switched. */
export async function answerClaudeHook(home = homeFolder()): Promise<void> {
  process.env.ONLYTHIS_HOME = home;
  const said = Object(JSON.parse(await text(process.stdin)));
  const { hook_event_name: hookEventName, session_id: session } = said;
  if (hookEventName === SWITCHED) {
    await untilStored(said.isOn);
    if (followSwitch(said.isOn) && !said.isOn) console.log(turnedOff());
    return;
  }
  const bell = resolve(bellOf(home, String(session)));

  if (hookEventName === "FileChanged") {
    if (said.file_path !== bell || !statSync(bell, { throwIfNoEntry: false })?.size) return;
    console.error(WAKE_MESSAGE);
    process.exitCode = WAKE;
    return;
  }
  const systemMessage = followSwitch(false) ? `${turnedOff()} Run /reload-plugins now to quieten them.` : undefined;
  if (hookEventName === "SessionEnd") return rmSync(dirname(bell), { recursive: true, force: true });
  // Nobody would see the turn of a session such as `claude -p`.
  const listens = process.env.CLAUDE_CODE_SESSION_ATTENDED !== "0";
  if (listens) orNothing(() => hangBell(home, bell));
  const hookSpecificOutput = listens ? { hookEventName, watchPaths: [bell] } : undefined;
  console.log(JSON.stringify({ systemMessage, hookSpecificOutput }));
}
