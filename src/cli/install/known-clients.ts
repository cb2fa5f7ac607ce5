import { claudeCode, claudeDesktop } from "./claude.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";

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
