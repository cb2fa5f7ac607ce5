import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { findProject } from "../../daemon/client/index.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import type { Client, Server, Step } from "./client.ts";
import { SERVER_NAME } from "./hooks.ts";
import { chooseClients, lacksReadRules, plan } from "./plan.ts";

interface Options {
  project?: string;
  allowReads?: boolean;
  dryRun?: boolean;
  here?: boolean;
}

const say = (line: string) => console.log(`  ${line}`);

/** Absolute paths, since a desktop client does not find a version manager's `node`. */
function serverWith(...flags: string[]): Server {
  const server = { command: process.execPath, args: [realpathSync(process.argv[1] ?? ""), "mcp", ...flags] };
  // Most clients drop the environment, and with another state folder the project would get a second daemon.
  const home = process.env.ONLYTHIS_HOME;
  return home ? { ...server, env: { ONLYTHIS_HOME: resolve(home) } } : server;
}

async function agreesToReads(client: Client, { allowReads, dryRun }: Options): Promise<boolean> {
  if (allowReads !== undefined) return allowReads;
  if (!lacksReadRules(client)) return false;
  if (dryRun || !process.stdin.isTTY) {
    say("To use the read-only tools without being asked each time, add --allow-reads.");
    return false;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`  Let ${client.title} use the read-only tools without asking? [y/N] `);
  terminal.close();
  return /^y/i.test(answer.trim());
}

function carryOut(steps: Step[], { dryRun }: Options): void {
  for (const step of steps) say(dryRun ? `Would ${step.what}.` : `Done: ${step.what}, ${step.run()}.`);
  if (steps.length === 0) say("Nothing to change.");
}

/** One client's failure does not stop the others. */
async function forEachClient(clients: Client[], work: (client: Client) => Promise<void> | void): Promise<void> {
  for (const client of clients) {
    console.log(client.title);
    try {
      await work(client);
    } catch (error) {
      console.error(`  ${toFailure(error).message}`);
      process.exitCode = 1;
    }
  }
}

function turnHere(names: string[], options: Options, isOn: boolean): Promise<void> {
  const { clients, unknown } = chooseClients(names.length > 0 ? names : ["claude-code"]);
  if (unknown.length > 0 || clients.some(({ projects }) => !projects))
    throw new Refusal("INVALID", "--here is only for claude-code.");
  const { root } = findProject({ named: options.project });
  return forEachClient(clients, ({ projects }) => carryOut(projects?.turn(root, isOn) ?? [], options));
}

export async function install(names: string[], options: Options): Promise<void> {
  if (options.here) return turnHere(names, options, true);
  const { clients, unknown } = chooseClients(names);
  const project = options.project && findProject({ named: options.project }).root;
  const projectFlags = project ? ["--project", project] : [];

  await forEachClient(clients, async (client) => {
    const hasPlugin = client.hasPlugin();
    if (hasPlugin) say("The plugin already provides the server and hooks.");
    if (!client.knowsFolder) say(project ? `It works on ${project}.` : "It works on the project that you last opened.");
    else if (project) say("It works on the project that it is started in, so --project does not apply.");

    const flags = client.knowsFolder ? [] : project ? projectFlags : ["--last-opened"];
    const allowReads = (await agreesToReads(client, options)) || undefined;
    const steps = plan(client, { server: hasPlugin ? undefined : serverWith(...flags), allowReads });
    carryOut(steps, options);
    if (!options.dryRun) say(`Next: ${client.nextStep}`);
  });

  if (unknown.length > 0 || clients.length === 0) {
    const why = unknown.length > 0 ? `Cannot set up ${unknown.join(", ")}` : "Found no client to set up";
    console.log(
      `${why}: install knows claude-code, codex and claude-desktop. Add this to any other's MCP configuration:\n`,
    );
    console.log(JSON.stringify({ mcpServers: { [SERVER_NAME]: serverWith(...projectFlags) } }, null, 2));
    if (!project)
      console.log("\nIf that client does not start servers in your project, run this again with --project <folder>.");
  }
}

export async function uninstall(names: string[], options: Options): Promise<void> {
  if (options.here) return turnHere(names, options, false);
  const { clients, unknown } = chooseClients(names);
  if (unknown.length > 0) {
    const cause = `uninstall knows claude-code, codex and claude-desktop, not ${unknown.join(", ")}.`;
    throw new Refusal("INVALID", cause, `Remove "${SERVER_NAME}" from that client's MCP configuration by hand.`);
  }
  if (clients.length === 0) console.log("Found no client to remove it from.");
  await forEachClient(clients, (client) => {
    carryOut(plan(client, { server: undefined, allowReads: false }), options);
    if (client.hasPlugin()) say(`The plugin is still installed. Remove it with \`${client.removePlugin}\`.`);
  });
}
