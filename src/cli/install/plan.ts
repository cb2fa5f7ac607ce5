import { isDeepStrictEqual } from "node:util";
import { catalog } from "../../tools/definitions/index.ts";
import { claudeCode, claudeDesktop } from "./claude.ts";
import { type Client, readConfig, replaceJson, type Server, type Step } from "./client.ts";
import { codex } from "./codex.ts";
import { type Hooks, withOurHooks } from "./hooks.ts";

/** What a client's configuration should hold. */
interface Wanted {
  /** With a server go its hooks. */
  server: Server | undefined;
  /** Whether to add or remove the allow rules. Left out, they stay as they are. */
  allowReads?: boolean;
}

interface Settings {
  hooks: Hooks;
  permissions: { allow?: string[] };
}

function readRules(client: Client): string[] {
  const prefix = client.settings?.rulePrefix?.[client.hasPlugin() ? "plugin" : "installed"];
  const readOnly = catalog.filter((tool) => tool.effect === "read" && !tool.hidden);
  return prefix ? readOnly.map((tool) => prefix + tool.name) : [];
}

function serverStep(client: Client, current: Server | undefined, next: Server | undefined): Step | undefined {
  if (isDeepStrictEqual(next, current && { env: {}, ...structuredClone(current) })) return undefined;
  return {
    what: `${next ? (current ? "update" : "add") : "remove"} the MCP server`,
    run: () => client.setServer(next),
  };
}

export function settingsStep(client: Client, { server, allowReads }: Wanted): Step | undefined {
  if (!client.settings) return undefined;
  const { file, hooks: ours } = client.settings;
  const read = () => readConfig<Settings>(file, JSON.parse);
  const { hooks: hooksBefore = {}, permissions } = read();
  const changes: Partial<Settings> = {};
  const parts: string[] = [];

  const hooks = withOurHooks(hooksBefore, server ? ours : {});
  if (!isDeepStrictEqual(hooks, hooksBefore)) {
    changes.hooks = Object.keys(hooks).length > 0 ? hooks : undefined;
    parts.push(Object.keys(ours).length === 0 ? "remove the old hooks" : `${server ? "add" : "remove"} the hooks`);
  }

  const allowed = permissions?.allow ?? [];
  const rules = allowReads === undefined ? [] : readRules(client);
  const differing = rules.filter((rule) => allowed.includes(rule) !== allowReads);
  if (differing.length > 0) {
    const allow = allowReads ? [...allowed, ...differing] : allowed.filter((rule) => !differing.includes(rule));
    const rest = { ...permissions, allow: allow.length > 0 ? allow : undefined };
    changes.permissions = Object.values(rest).some((value) => value !== undefined) ? rest : undefined;
    parts.push(`${allowReads ? "add" : "remove"} allow rules for ${differing.length} read-only tools`);
  }

  if (parts.length === 0) return undefined;
  // Read again, since the client's own command may have changed the file in an earlier step.
  return { what: parts.join(" and "), run: () => replaceJson(file, { ...read(), ...changes }) };
}

/** The steps that are still needed. Every file is read first, so one that cannot be read stops them all. */
export function plan(client: Client, wanted: Wanted): Step[] {
  const current = client.server();
  // What the person added to our entry stays.
  const next = wanted.server && { ...current, ...wanted.server, env: { ...current?.env, ...wanted.server.env } };
  const steps = [serverStep(client, current, next), client.hooksStep?.(next), settingsStep(client, wanted)];
  return steps.filter((step) => step !== undefined);
}

export function lacksReadRules(client: Client): boolean {
  const { permissions } = client.settings ? readConfig<Settings>(client.settings.file, JSON.parse) : {};
  return readRules(client).some((rule) => !permissions?.allow?.includes(rule));
}

/** The clients with these names, or with no names all that are on this machine; and the names that we do not know. */
export function chooseClients(names: string[]): { clients: Client[]; unknown: string[] } {
  const known = [claudeCode(), codex(), claudeDesktop()];
  const answersTo = (client: Client, name: string) => client.names.includes(name.toLowerCase());
  return {
    clients: known.filter((client) =>
      names.length > 0 ? names.some((name) => answersTo(client, name)) : client.isPresent(),
    ),
    unknown: names.filter((name) => !known.some((client) => answersTo(client, name))),
  };
}
