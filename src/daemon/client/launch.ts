import { spawn } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Refusal, toFailure } from "../../model/errors.ts";
import { ONE_ARENA } from "../lifecycle/memory.ts";
import { homeFolder } from "../project/home.ts";
import { type DaemonRecord, type LaunchReport, logFile, type Project } from "../project/registry.ts";
import { httpAgent } from "./http.ts";

export const daemonEntry = new URL("../main.ts", import.meta.url);

/** Left to itself, V8 answers the first scan of a large project by taking up to 128 MB for new objects, and keeps it. */
const NODE_FLAGS = ["--disable-warning=ExperimentalWarning", "--max-semi-space-size=2"];

export function openLogFile(project: Project): number {
  try {
    mkdirSync(project.stateFolder, { recursive: true, mode: 0o700 });
    return openSync(logFile(project), "a", 0o600);
  } catch (error) {
    const cause = `Cannot keep state in ${project.stateFolder}: ${toFailure(error).message}.`;
    throw new Refusal("SAVE_FAILED", cause, "Set ONLYTHIS_HOME to a folder that can be written.");
  }
}

/** Starts the daemon as a process that outlives this one. */
export async function launchDaemon(project: Project): Promise<DaemonRecord> {
  if (!existsSync(daemonEntry)) {
    throw new Refusal("NOT_FOUND", "This copy of onlythis has been removed or upgraded.", "Restart the agent client.");
  }
  const log = openLogFile(project);
  const child = spawn(
    process.execPath,
    [...NODE_FLAGS, fileURLToPath(daemonEntry), "--detached", project.root, project.id],
    {
      // Not the project: Windows cannot rename or delete a folder that a process stands in.
      cwd: homeFolder(),
      env: { ...minimalEnvironment(process.env), ...ONE_ARENA, ONLYTHIS_HOME: homeFolder() },
      detached: true,
      windowsHide: true,
      stdio: ["ignore", log, log, "ipc"],
    },
  );
  closeSync(log);
  httpAgent();

  try {
    return await new Promise<DaemonRecord>((resolve, reject) => {
      child.once("error", reject);
      child.once("message", (report: LaunchReport) => {
        if ("record" in report) resolve(report.record);
        else reject(Refusal.from(report.failure));
      });
      child.once("close", () =>
        reject(new Refusal("INTERNAL", "The daemon ended as it started.", `See ${logFile(project)}.`)),
      );
    });
  } finally {
    if (child.connected) child.disconnect();
    child.unref();
  }
}

/** Enough to find programs, open a browser and reach a model through a proxy. Windows spells these in any case. */
const KEPT = new RegExp(
  `^(${[
    "PATH|HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LC_\\w+",
    "ONLYTHIS_(HOME|AGENT|IDLE_SECONDS)|CANVAS_PORT|PI_CODING_AGENT_DIR",
    "BROWSER|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\\w+|DBUS_SESSION_BUS_ADDRESS|WSL_(DISTRO_NAME|INTEROP)",
    "SSH_(CONNECTION|TTY)|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)",
    "(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE",
    "SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|USERNAME|APPDATA|LOCALAPPDATA|TEMP|TMP",
  ].join("|")})$`,
  "i",
);

/** An agent client passes its whole environment to its servers, API keys included. The daemon gets none of it (A6). */
export const minimalEnvironment = (environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(environment).filter(([name]) => KEPT.test(name)));
