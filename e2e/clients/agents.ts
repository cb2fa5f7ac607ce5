import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { spawn } from "cross-spawn";
import which from "which";
import { programPaths } from "./programs.ts";
import { type Call, type Script, startScriptedModel } from "./scripted-model.ts";
import { openTerminal, type Terminal } from "./terminal.ts";

const own = (tool: string, args: Call["args"]): Call => ({ tool, args, builtIn: true });
const exec = (cmd: string) => own("exec_command", { cmd });

/** How a model asks each client for the same things. */
export const OWN_TOOLS = {
  claude: {
    read: (file_path: string) => own("Read", { file_path }),
    search: (path: string) => own("Grep", { pattern: ".", path, output_mode: "content" }),
    edit: (file_path: string, old_string: string, new_string: string) =>
      own("Edit", { file_path, old_string, new_string }),
    run: (command: string) => own("Bash", { command }),
    /** The subagent takes the next step of the script. */
    delegate: (call: Call): Script => [
      own("Agent", { description: "Look", prompt: "Look.", run_in_background: false }),
      call,
    ],
  },
  codex: {
    read: (path: string) => exec(`cat ${path}`),
    search: (path: string) => exec(`grep -r . ${path}`),
    edit: (path: string, old: string, line: string) =>
      own("apply_patch", `*** Begin Patch\n*** Update File: ${path}\n@@\n-${old}\n+${line}\n*** End Patch\n`),
    run: exec,
    delegate: (): Script => [],
  },
};

/** A person's shell: a temporary home, our own copies of the clients, dummy keys, and no way out but a dead proxy. */
export async function openShell(baseEnv: NodeJS.ProcessEnv, project: string, cwd: string) {
  const missing = programPaths.find((path) => !existsSync(path));
  // Otherwise PATH could fall through to a client that belongs to this machine.
  if (missing) throw new Error(`${missing} is missing, so the tests have no client of their own.`);

  const model = await startScriptedModel();
  const home = baseEnv.HOME ?? "";
  const env = {
    ...baseEnv,
    PATH: [...programPaths, dirname(process.execPath), dirname(which.sync("git"))].join(delimiter),
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    NO_PROXY: "127.0.0.1",
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
    CODEX_HOME: join(home, ".codex"),
    SCRIPTED_KEY: "dummy",
  };
  mkdirSync(env.CODEX_HOME, { recursive: true });
  writeFileSync(
    join(env.CODEX_HOME, "config.toml"),
    `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
# A scripted model answers at once, so on a busy machine it could ask for a tool before the server has started.
mcp_optional_startup_grace_ms = 30000
notice = { model_migrations = { "gpt-5.5" = "gpt-6-sol" } }
analytics = { enabled = false }
features = { daemon_auto_start = false }

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
  );

  async function run(command: string, ...args: string[]): Promise<string> {
    const child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], timeout: 80_000 });
    const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    if (code !== 0) throw new Error(`${command} ${args.join(" ")} ended with ${code}:\n${output}${errors}`);
    return output;
  }

  /** Runs one session and gives the body of every request that the model got. */
  async function session(script: Script, command: string, ...args: string[]): Promise<string[]> {
    const requests = model.play(script);
    await run(command, ...args);
    return requests;
  }

  const terminals: Terminal[] = [];

  /** As someone who has been through each client's first start, and trusts this folder. */
  function interactive(command: "claude" | "codex", ...args: string[]): Terminal {
    if (command === "claude") {
      const file = join(env.CLAUDE_CONFIG_DIR, ".claude.json");
      const state = JSON.parse(readFileSync(file, "utf8"));
      const trusted = { ...state.projects?.[project], hasTrustDialogAccepted: true };
      const projects = { ...state.projects, [project]: trusted };
      const customApiKeyResponses = { approved: [env.ANTHROPIC_API_KEY], rejected: [] };
      writeFileSync(file, JSON.stringify({ ...state, hasCompletedOnboarding: true, customApiKeyResponses, projects }));
    }
    const terminal = openTerminal(which.sync(command, { path: env.PATH }), args, { cwd, env });
    terminals.push(terminal);
    return terminal;
  }

  // Both clients offer MCP tools only once the model has searched for them, so each script starts with that.
  return {
    run,
    interactive,
    play: model.play,
    async close() {
      await Promise.all(terminals.map((terminal) => terminal.close()));
      model.close();
    },
    claude(prompt: string, script: Script, allowed = "mcp__onlythis,mcp__plugin_onlythis_onlythis") {
      const search = (request: string) => {
        const names = new Set(request.match(/mcp__\w*onlythis__\w+/g));
        return { tool: "ToolSearch", builtIn: true, args: { query: `select:${[...names].join()}` } };
      };
      return session(
        [search, ...script],
        "claude",
        "-p",
        prompt,
        "--permission-mode",
        "manual",
        "--allowedTools",
        allowed,
      );
    },
    codex(prompt: string, script: Script, ...flags: string[]) {
      const search = { tool: "tool_search", builtIn: true, args: { query: "onlythis canvas link", limit: 30 } };
      return session([search, ...script], "codex", "exec", ...flags, prompt);
    },
  };
}

export type Shell = Awaited<ReturnType<typeof openShell>>;
