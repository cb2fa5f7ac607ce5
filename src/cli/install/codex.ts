import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { orNothing, Refusal } from "../../model/errors.ts";
import {
  type Client,
  isOnPath,
  pluginHooksIn,
  readConfig,
  readText,
  replaceConfig,
  run,
  type Server,
} from "./client.ts";
import { codexHooks, isOurPlugin, SERVER_NAME } from "./hooks.ts";

interface CodexConfig {
  mcp_servers?: Record<string, Server>;
  plugins?: Record<string, { enabled?: boolean }>;
}

/** One of our tables, up to the comments and blank lines that lead into the next. */
const OUR_TABLE =
  /^(?:\r?\n)*\[mcp_servers\."?onlythis"?(?:\.[^\]\n]+)?\][\s\S]*?(?=^(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*\[|(?![\s\S]))/gm;

const parseConfig = (toml: string): CodexConfig => parse(toml, { integersAsBigInt: "asNeeded" });

function othersIn(toml: string): string {
  const { mcp_servers, ...rest } = parseConfig(toml);
  return stringify({ ...rest, mcp_servers: { ...mcp_servers, [SERVER_NAME]: undefined } });
}

/** Edits the text, so that comments stay. Gives nothing unless the result parses to just what was meant. */
export function withServerTable(toml: string, server: Server | undefined): string | undefined {
  const without = toml.replace(OUR_TABLE, "").trimEnd();
  const table = server && stringify({ mcp_servers: { [SERVER_NAME]: server } }).trim();
  const edited = `${[without, table].filter(Boolean).join("\n\n")}\n`;
  return orNothing(() => {
    const { mcp_servers } = parseConfig(edited);
    const isRight = mcp_servers?.[SERVER_NAME]?.command === server?.command && othersIn(edited) === othersIn(toml);
    return isRight ? edited : undefined;
  });
}

export function codex(): Client {
  const folder = process.env.CODEX_HOME || join(homedir(), ".codex");
  const file = join(folder, "config.toml");
  const read = () => readConfig<CodexConfig>(file, parseConfig);
  return {
    names: ["codex"],
    title: "Codex",
    knowsFolder: true,
    isPresent: () => isOnPath("codex") || existsSync(folder),
    hasPlugin: () =>
      Object.entries(read().plugins ?? {}).some(([id, { enabled }]) => enabled !== false && isOurPlugin(id)),
    plugin: {
      copies: () => pluginHooksIn(folder, "codex/hooks.json"),
      hooks: codexHooks(SERVER_NAME),
      update: "codex plugin marketplace upgrade onlythis && codex plugin add onlythis@onlythis",
    },
    server: () => read().mcp_servers?.[SERVER_NAME],
    setServer(server) {
      // `codex mcp add` would drop whatever else the person has set on our entry, such as a timeout.
      const { command, args = [], env = {}, ...extras } = server ?? { command: "" };
      if (isOnPath("codex") && Object.keys(extras).length === 0) {
        mkdirSync(folder, { recursive: true });
        const variables = Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
        run(
          "codex",
          server ? ["mcp", "add", SERVER_NAME, ...variables, "--", command, ...args] : ["mcp", "remove", SERVER_NAME],
        );
        return "with `codex mcp`";
      }
      const edited = withServerTable(readText(file), server);
      if (edited === undefined) {
        throw new Refusal(
          "UNREADABLE",
          `Cannot edit ${file} safely.`,
          "Change its `mcp_servers.onlythis` entry by hand.",
        );
      }
      return replaceConfig(file, edited);
    },
    settings: { file: join(folder, "hooks.json"), hooks: codexHooks(SERVER_NAME) },
    nextStep:
      "Start `codex` in a project and trust the onlythis hooks under /hooks. Until then, no fence binds its own tools.",
    removePlugin: "codex plugin remove onlythis@onlythis",
  };
}
