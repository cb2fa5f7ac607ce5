import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { DaemonClient, findProject } from "../../daemon/client/index.ts";
import { COMMAND } from "../../daemon/installation.ts";
import { toFailure, unlessRefused } from "../../model/errors.ts";
import { type Client, run, type Server } from "./client.ts";
import { chooseClients, plan, settingsStep } from "./plan.ts";

/** A finding with a `fix` is a problem. */
interface Finding {
  found: string;
  fix?: string;
}

/** What is wrong with a registered server, if anything. */
function faultOf({ command, args = [] }: Server): string | undefined {
  const project = args[args.indexOf("--project") + 1];
  if (args.includes("--project") && !existsSync(project ?? "")) return `its project ${project} is gone`;
  const executable = args.slice(0, Math.max(args.indexOf("mcp"), 0));
  const starts = unlessRefused(() => run(command, [...executable, "--version"])) !== undefined;
  return starts ? undefined : `\`${[command, ...executable].join(" ")}\` does not start`;
}

function checkClient(client: Client, root: string | undefined): Finding {
  const fix = `Run \`${COMMAND} install ${client.names[0]}\`.`;
  const faults = client.settingsFaults?.(root) ?? [];
  if (faults.length > 0) return { found: "it skips settings that are damaged", fix: faults.join("\n  ") };
  if (root && client.projects) {
    const isOff = client.projects.isOff(root);
    const here = `Run \`${COMMAND} ${isOff ? "uninstall" : "install"} ${client.names[0]} --here\`.`;
    const differ = client.projects.hooksStep(root, !isOff).length > 0;
    // With the plugin's hooks, its server is off too.
    if (isOff ? !differ : differ && client.hasPlugin()) return { found: "turned off in this project" };
    if (differ)
      return {
        found: `in this project, its ${isOff ? "server is off and its hooks fail" : "hooks are off"}`,
        fix: here,
      };
  }
  const off = client.hooksOffIn?.(root);
  if (off)
    return { found: "its hooks are turned off, so no fence binds its own tools", fix: `Turn them on in ${off}.` };
  if (client.hasPlugin()) {
    const { plugin } = client;
    const copies = plugin?.copies() ?? [];
    if (plugin && copies.length > 0 && !copies.some((hooks) => isDeepStrictEqual(hooks, plugin.hooks)))
      return { found: "installed as a plugin, whose hooks are not this version's", fix: `Run \`${plugin.update}\`.` };
    const isTwice = plan(client, { server: undefined }).length > 0;
    return isTwice ? { found: "registered twice, as a plugin and by itself", fix } : { found: "installed as a plugin" };
  }
  const server = client.server();
  if (!server) return { found: "not registered", fix };
  const fault = faultOf(server);
  if (fault) return { found: `registered, but ${fault}`, fix };
  if (settingsStep(client, { server }) ?? client.hooksStep?.(server))
    return { found: "registered, but its hooks are missing or out of date", fix };
  return { found: client.settings ? "registered, with hooks" : "registered" };
}

async function checkNode(): Promise<Finding> {
  const { DatabaseSync } = await import("node:sqlite");
  const database = new DatabaseSync(":memory:");
  const canSearch = database.prepare("SELECT sqlite_compileoption_used('ENABLE_FTS5') AS used").get()?.used;
  database.close();
  const found = `${process.version} at ${process.execPath}`;
  return canSearch
    ? { found }
    : { found: `${found}, whose SQLite lacks FTS5`, fix: "Install an official build of Node." };
}

async function checkDaemon(named: string | undefined): Promise<Finding> {
  const project = named ? findProject({ named }) : unlessRefused(() => findProject({}));
  if (!project) return { found: "not checked, since this folder is no project" };
  const record = await new DaemonClient(project).running();
  return {
    found: record
      ? `running for ${project.root} on port ${record.port}`
      : `none for ${project.root}; it starts when needed`,
  };
}

export async function doctor(options: { project?: string; json?: boolean }): Promise<void> {
  const { clients } = chooseClients([]);
  const root = unlessRefused(() => findProject({ named: options.project }).root);
  const checks: [string, () => Finding | Promise<Finding>][] = [
    ["Node", checkNode],
    ...clients.map((client): [string, () => Finding] => [client.title, () => checkClient(client, root)]),
    ["Daemon", () => checkDaemon(options.project)],
  ];

  const results = [];
  for (const [name, check] of checks) {
    try {
      const finding = await check();
      results.push({ name, ok: !finding.fix, ...finding });
    } catch (error) {
      results.push({ name, ok: false, found: "cannot be checked", fix: toFailure(error).message });
    }
  }

  const ok = results.every((result) => result.ok);
  if (!ok) process.exitCode = 1;
  if (options.json) return console.log(JSON.stringify({ ok, checks: results }, null, 2));
  for (const { name, found, fix } of results)
    console.log(`${fix ? "✗" : "✓"} ${name}: ${found}${fix ? `\n  ${fix}` : ""}`);
  if (clients.length === 0)
    console.log(`Found no agent client. \`${COMMAND} install\` prints the configuration for any.`);
}
