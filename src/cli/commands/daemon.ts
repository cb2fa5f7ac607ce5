import { closeSync, realpathSync, statSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { dirname, sep } from "node:path";
import type { Command } from "commander";
import { isUnderSsh, openBrowser } from "../../daemon/browser.ts";
import {
  DaemonClient,
  type FoundProject,
  findProject,
  knownProjects,
  logFile,
  type Project,
} from "../../daemon/client/index.ts";
import { daemonEntry, minimalEnvironment, openLogFile } from "../../daemon/client/launch.ts";
import { COMMAND, isOutdated } from "../../daemon/installation.ts";
import type { DaemonRecord } from "../../daemon/project/registry.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { clientFor, JSON_OPTION, print } from "./context.ts";

async function statusOf(client: DaemonClient) {
  const record = await client.running();
  return {
    running: record !== undefined,
    pid: record?.pid ?? null,
    port: record?.port ?? null,
    projectRoot: client.project.root,
    uptimeSeconds: record ? Math.round((Date.now() - record.startedAt) / 1000) : null,
    logFile: logFile(client.project),
    version: record?.build.version ?? null,
  };
}

function describe(status: Awaited<ReturnType<typeof statusOf>>): string {
  const { running, projectRoot, pid, port, uptimeSeconds, logFile } = status;
  if (!running) return `${projectRoot}: not running`;
  return `${projectRoot}: running on port ${port} as process ${pid}, for ${uptimeSeconds} s\n  log: ${logFile}`;
}

const everyClient = () => knownProjects().map((project) => new DaemonClient(project));

async function printStatus(command: Command, client: DaemonClient): Promise<void> {
  const status = await statusOf(client);
  print(command, status, describe(status));
}

export function addDaemonCommands(program: Command): void {
  program
    .command("start")
    .description("start the project's daemon in the background, unless it is running")
    .option(...JSON_OPTION)
    .action(async (_options, command: Command) => {
      const client = clientFor(command);
      await client.connect();
      await printStatus(command, client);
    });

  program
    .command("status")
    .description("say whether the daemon is running, and where")
    .option("--all", "for every project")
    .option(...JSON_OPTION)
    .action(async ({ all }, command: Command) => {
      if (!all) return printStatus(command, clientFor(command));
      const statuses = await Promise.all(everyClient().map(statusOf));
      print(command, statuses, statuses.map(describe).join("\n") || "No project has been opened yet.");
    });

  program
    .command("stop")
    .description("stop the daemon; the next call that needs it starts it again")
    .option("--all", "for every project")
    .action(async ({ all }, command: Command) => {
      const stopped: string[] = [];
      for (const client of all ? everyClient() : [clientFor(command)]) {
        if (await client.stop()) stopped.push(`${client.project.root}: stopped`);
      }
      console.log(stopped.join("\n") || "No daemon was running.");
    });

  program
    .command("serve")
    .description("run the daemon in the foreground")
    .action(async (_options, command: Command) => {
      const client = clientFor(command);
      const running = await client.running();
      if (running && isOutdated(running.build)) await client.stop();
      const { pid, port } = await becomeDaemon(client.project);
      if (pid !== process.pid)
        throw new Refusal("CONFLICT", `Process ${pid} already serves this project.`, `Run \`${COMMAND} stop\` first.`);
      console.log(`Serving on http://127.0.0.1:${port}/. Run \`${COMMAND}\` in the project to sign a browser in.`);
    });

  program
    .command("token")
    .description("print the agents' bearer token, for scripts")
    .option(...JSON_OPTION)
    .action(async (_options, command: Command) => {
      const { tokens, port } = await clientFor(command).connect();
      print(command, { token: tokens.agent, url: `http://127.0.0.1:${port}` }, tokens.agent);
    });
}

/** Makes this process the daemon, unless there is one already: the record's `pid` tells which. */
async function becomeDaemon(project: Project): Promise<DaemonRecord> {
  closeSync(openLogFile(project));
  const kept = minimalEnvironment(process.env);
  for (const name of Object.keys(process.env)) if (!(name in kept)) delete process.env[name];
  const { runDaemon }: typeof import("../../daemon/main.ts") = await import(daemonEntry.href);
  return runDaemon(project, { foreground: true });
}

/** A file belongs to the project that we stand in if it lies there, and otherwise to the one around it. */
function projectOfFile(file: string, named: string | undefined): FoundProject {
  const here = unlessRefused(() => findProject({ named }));
  return here && file.startsWith(here.checkout + sep) ? here : findProject({ named, workingFolder: dirname(file) });
}

function sshAdvice(port: string): string {
  const address = process.env.SSH_CONNECTION?.split(" ")[2] ?? hostname();
  return `On your own machine, run this and then open the URL:\n  ssh -L ${port}:127.0.0.1:${port} -N ${userInfo().username}@${address}\n`;
}

async function show(project: FoundProject, what: { file?: string; review?: true }, open: boolean): Promise<void> {
  const { toOpen, toPrint } = await new DaemonClient(project).post<{ toOpen: string; toPrint: string }>("/api/open", {
    ...what,
    checkout: project.checkout,
  });
  console.log(`onlythis serves ${project.root}`);
  if (isUnderSsh()) console.log(sshAdvice(new URL(toPrint).port));
  console.log(`${toPrint}\nThis link signs one browser in, within five minutes.`);
  if (open && !(await openBrowser(toOpen)) && !isUnderSsh())
    console.error("No browser could be opened here. Open the link yourself.");
}

export function addOpenAction(program: Command): void {
  program
    .argument("[path]", "a folder to open as the project, or a file to open in its project")
    .option("--no-open", "print the URL, and open no browser")
    .action(async (path: string | undefined, { project: named, open }: { project?: string; open: boolean }) => {
      const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
      if (path !== undefined && !stats)
        program.error(`error: '${path}' is not a command, a folder or a file. See onlythis --help.`);
      const file = path !== undefined && stats?.isFile() ? realpathSync.native(path) : undefined;
      const project = file ? projectOfFile(file, named) : findProject({ named: named ?? path });
      await show(project, { file }, open);
    });
  program
    .command("review")
    .description("open the Changes view, to keep or undo what agents have changed")
    .action(async (_options, command: Command) => {
      const { project: named, open } = command.optsWithGlobals<{ project?: string; open: boolean }>();
      await show(findProject({ named }), { review: true }, open);
    });
}
