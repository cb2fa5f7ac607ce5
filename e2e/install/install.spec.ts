// With no client on PATH, `install` edits each client's files itself. e2e/clients covers the clients' own commands.
import { spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  globSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { executable } from "../../scripts/root.ts";
import { test as base, expect } from "../harness/index.ts";

const applicationData = { darwin: "Library/Application Support", win32: "AppData/Roaming" }[String(process.platform)];
const DESKTOP = `${applicationData ?? ".config"}/Claude/claude_desktop_config.json`;
const HOOKS = ".claude/skills/onlythis-hooks/.claude-plugin/plugin.json";
const other = { command: "other", env: { KEY: "secret" } };
const theirHook = { hooks: [{ type: "command", command: "lint" }] };
const FILES = {
  ".claude.json": JSON.stringify({ projects: { a: 1 }, mcpServers: { other } }),
  ".claude/settings.json": JSON.stringify({
    hooks: { UserPromptSubmit: [theirHook] },
    permissions: { allow: ["Read"] },
  }),
  ".codex/config.toml": '# mine\n[mcp_servers.other]\ncommand = "other"\n',
  [DESKTOP]: JSON.stringify({ mcpServers: { other } }),
};

function personAt(home: string, project: string) {
  const env = {
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, "AppData/Roaming"),
    LOCALAPPDATA: join(home, "AppData/Local"),
    PATH: "",
  };
  const read = (path: string) => readFileSync(join(home, path), "utf8");
  return {
    home,
    read,
    json: (path: string) => JSON.parse(read(path)),
    write(files: Record<string, string>) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(home, path)), { recursive: true });
        writeFileSync(join(home, path), text);
      }
    },
    files: () => globSync(["{.,}*", "{.,}*/**/*"], { cwd: home, exclude: [".onlythis", ".onlythis/**"] }).sort(),
    run: (...args: string[]) =>
      spawnSync(process.execPath, [executable, ...args], { cwd: project, env, encoding: "utf8" }),
    hook: (event: object) =>
      spawnSync(process.execPath, [executable, "claude-hook"], {
        env: { ...env, CLAUDE_PROJECT_DIR: project },
        input: JSON.stringify(event),
        encoding: "utf8",
      }),
  };
}

const test = base.extend<{ person: ReturnType<typeof personAt> }>({
  person: ({ desk }, use) => use(personAt(desk.home, desk.project)),
});

test("install finds each client, keeps their other entries with a backup, and uninstall puts them back", ({
  person,
}) => {
  person.write(FILES);
  expect(person.run("install", "--allow-reads")).toMatchObject({ status: 0, stdout: expect.stringContaining("Next:") });
  const ours = { command: process.execPath, args: [executable, "mcp"] };
  expect(person.json(".claude.json")).toMatchObject({ projects: { a: 1 }, mcpServers: { other, onlythis: ours } });
  expect(person.json(DESKTOP).mcpServers.onlythis.args).toEqual([executable, "mcp", "--last-opened"]);
  expect(person.read(".codex/config.toml")).toMatch(/^# mine\n[\s\S]*\[mcp_servers.onlythis\]/);
  expect(person.read(".codex/hooks.json")).toContain("prompt_context");
  const { hooks, permissions } = person.json(".claude/settings.json");
  expect(hooks).toEqual({ UserPromptSubmit: [theirHook] });
  expect(person.json(HOOKS).hooks).toMatchObject({
    UserPromptSubmit: [{ hooks: [{ tool: "prompt_context" }] }],
    SessionStart: [{ hooks: [{ command: process.execPath, args: [executable, "claude-hook"] }] }, { matcher: "clear" }],
  });
  expect(permissions.allow).toContain("mcp__onlythis__link_read");
  expect(permissions.allow).not.toContain("mcp__onlythis__file_write");
  const backups = person.files().filter((path) => path.endsWith(".bak"));
  expect(backups.map(person.read).sort()).toEqual(Object.values(FILES).sort());

  const files = person.files();
  expect(person.run("install").stdout.match(/Nothing to change/g)).toHaveLength(3);
  expect(person.files()).toEqual(files);
  expect(person.run("doctor").status).toBe(0);

  expect(person.run("uninstall").status).toBe(0);
  for (const [path, text] of Object.entries(FILES)) {
    expect(path.endsWith(".json") ? JSON.stringify(person.json(path)) : person.read(path)).toBe(text);
  }
  expect(person.json(".codex/hooks.json")).toEqual({});
  expect(existsSync(join(person.home, HOOKS, "../.."))).toBe(false);
});

test("install takes an earlier release's hooks out of Claude Code's settings, and doctor notices any that differ", ({
  person,
}) => {
  person.run("install", "claude");
  const old = { hooks: [{ type: "mcp_tool", server: "onlythis", tool: "prompt_context" }] };
  for (const files of [
    { ".claude/settings.json": JSON.stringify({ hooks: { UserPromptSubmit: [old, theirHook] } }) },
    { [HOOKS]: person.read(HOOKS).replace("plan_ready", "an_older_hook") },
    { ".claude/skills/onlythis-switch/hooks/switch.js": "export function register() {}\n" },
  ]) {
    person.write(files);
    expect(person.run("doctor").stdout).toContain("hooks are missing or out of date");
    person.run("install", "claude");
    expect(person.run("doctor").stdout).toContain("✓ Claude Code");
  }
  expect(person.json(".claude/settings.json").hooks).toEqual({ UserPromptSubmit: [theirHook] });
});

test("turning it off in a project shows nothing to git, and turning it on leaves only what was the person's", ({
  desk,
  person,
}) => {
  const git = (...args: string[]) => spawnSync("git", args, { cwd: desk.project, env: desk.env, encoding: "utf8" });
  const local = ".claude/settings.local.json";
  git("init", "--quiet");
  person.run("install", "claude");
  person.run("uninstall", "--here");
  expect(desk.read(local)).toContain("false");
  expect(git("status", "--porcelain")).toMatchObject({ status: 0, stdout: "" });
  person.run("install", "--here");
  expect(existsSync(join(desk.project, ".claude"))).toBe(false);

  const theirs = { permissions: { allow: ["Read"] }, disableAllHooks: true };
  desk.write(local, JSON.stringify(theirs));
  for (const command of ["uninstall", "install"]) person.run(command, "--here");
  expect(JSON.parse(desk.read(local))).toEqual(theirs);
  expect(person.run("doctor").stdout).toMatch(/hooks are turned off.*\n.*settings.local.json/);
});

test("a project whose settings are a link to the person's own cannot turn the hooks off everywhere", ({
  desk,
  person,
}) => {
  person.write({ ".claude/settings.json": "{}\n" });
  person.run("install", "claude");
  mkdirSync(join(desk.project, ".claude"));
  symlinkSync(join(desk.home, ".claude/settings.json"), join(desk.project, ".claude/settings.local.json"));
  const { status, stdout, stderr } = person.run("uninstall", "claude", "--here");
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("for this project alone")]);

  const projects = { [desk.project.replaceAll("\\", "/")]: { disabledMcpServers: ["onlythis"] } };
  person.write({ ".claude.json": JSON.stringify({ ...person.json(".claude.json"), projects }) });
  person.hook({ hook_event_name: "SessionEnd", session_id: "one" });
  expect(person.read(".claude/settings.json")).toBe("{}\n");
});

test("with no mod to hear the switch under /mcp, the hooks follow it as a session ends", ({ desk, person }) => {
  person.run("install", "claude");
  const projects = { [desk.project.replaceAll("\\", "/")]: { disabledMcpServers: ["onlythis"] } };
  person.write({ ".claude.json": JSON.stringify({ ...person.json(".claude.json"), projects }) });
  person.hook({ hook_event_name: "SessionEnd", session_id: "one" });
  expect(JSON.parse(desk.read(".claude/settings.local.json")).enabledPlugins).toEqual({
    "onlythis-hooks@skills-dir": false,
  });
  person.run("uninstall", "claude");
  expect(person.files().filter((path) => path.includes("onlythis-"))).toEqual([]);
});

test("the hooks follow a switch that Claude Code stores only after the mod has heard it", ({ desk, person }) => {
  person.run("install", "claude");
  const storeLate = "setTimeout(() => fs.writeFileSync(process.argv[1], process.argv[2]), 1000)";
  for (const isOn of [false, true]) {
    const projects = { [desk.project.replaceAll("\\", "/")]: { disabledMcpServers: isOn ? [] : ["onlythis"] } };
    const state = JSON.stringify({ ...person.json(".claude.json"), projects });
    spawn(process.execPath, ["--eval", storeLate, join(desk.home, ".claude.json"), state]);
    person.hook({ hook_event_name: "ServerSwitched", isOn });
    expect(existsSync(join(desk.project, ".claude/settings.local.json"))).toBe(!isOn);
  }
});

test("the hooks use the state folder that the person gave the server, and uninstall leaves no empty rules", ({
  person,
}) => {
  const onlythis = { command: "old", env: { ONLYTHIS_HOME: join(person.home, "state") } };
  person.write({ ".claude.json": JSON.stringify({ mcpServers: { onlythis } }), ".claude/settings.json": "{}" });
  person.run("install", "claude", "--allow-reads");
  expect(person.json(HOOKS).hooks.SessionEnd[0].hooks[0].args.at(-1)).toBe(onlythis.env.ONLYTHIS_HOME);
  person.run("uninstall", "claude");
  expect(person.json(".claude/settings.json")).toEqual({});
});

test("a dry run says what it would do and changes no file of a client", ({ person }) => {
  person.write(FILES);
  const files = person.files();
  expect(person.run("install", "--dry-run").stdout.match(/Would add the MCP server/g)).toHaveLength(3);
  expect(person.files()).toEqual(files);
  expect(Object.keys(FILES).map(person.read)).toEqual(Object.values(FILES));
});

test("no allow rule is added unasked", ({ person }) => {
  expect(person.run("install", "claude-code").stdout).toContain("--allow-reads");
  expect(existsSync(join(person.home, ".claude/settings.json"))).toBe(false);
});

test("a file that does not parse is named, not quoted or written, and the other clients go ahead", ({ person }) => {
  const broken = '{"env": {"KEY": secret}}';
  person.write({ ...FILES, ".claude/settings.json": broken });
  const { status, stderr } = person.run("install");
  expect(status).toBe(1);
  expect(stderr).toContain(join(".claude", "settings.json"));
  expect(stderr).not.toContain("secret");
  expect(person.read(".claude/settings.json")).toBe(broken);
  expect(person.read(".claude.json")).toBe(FILES[".claude.json"]);
  expect(person.read(DESKTOP)).toContain("onlythis");
});

test("a symlinked file stays a link with its mode, and what the person added to our entry stays", ({ person }) => {
  const real = join(person.home, "dotfiles.json");
  const stale = { command: "old", env: { CANVAS_PORT: "5000" } };
  writeFileSync(real, JSON.stringify({ mcpServers: { onlythis: stale } }), { mode: 0o600 });
  const { mode } = statSync(real);
  symlinkSync(real, join(person.home, ".claude.json"));
  person.run("install", "claude");
  expect(lstatSync(join(person.home, ".claude.json")).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode).toBe(mode);
  expect(person.json("dotfiles.json").mcpServers.onlythis).toMatchObject({ command: process.execPath, env: stale.env });
});

test("a desktop client gets its project from --project, which must exist", ({ person, desk }) => {
  expect(person.run("install", "claude-desktop", "--project", "missing").stderr).toContain("missing does not exist");
  expect(existsSync(join(person.home, DESKTOP))).toBe(false);
  person.run("install", "claude-desktop", "--project", ".");
  expect(person.json(DESKTOP).mcpServers.onlythis.args).toEqual([executable, "mcp", "--project", desk.project]);
});

test("any other client gets the configuration printed", ({ person }) => {
  const { stdout } = person.run("install", "some-editor");
  const printed = JSON.parse(stdout.slice(stdout.indexOf("{"), stdout.lastIndexOf("}") + 1));
  expect(printed).toEqual({ mcpServers: { onlythis: { command: process.execPath, args: [executable, "mcp"] } } });
});

test("doctor names a project's damaged settings, and the place", ({ desk, person }) => {
  person.run("install", "claude");
  desk.write(".claude/settings.json", '{"env": {"KEY": "secret"},\n}');
  const { status, stdout } = person.run("doctor");
  expect([status, stdout]).toEqual([1, expect.stringMatching(/skips.*\n.*settings\.json is not valid JSON at line 2/)]);
  expect(stdout).not.toContain("secret");
});

test("doctor names each fault with its fix, and the fix mends it", ({ person }) => {
  const server = (command: string) =>
    JSON.stringify({ mcpServers: { onlythis: { command, args: [executable, "mcp"] } } });
  person.write({
    ...FILES,
    ".claude.json": server(process.execPath),
    [DESKTOP]: server(join(person.home, "gone/node")),
  });
  const { status, stdout } = person.run("doctor", "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout).checks).toMatchObject([
    { name: "Node", ok: true },
    { name: "Claude Code", found: expect.stringContaining("hooks are missing") },
    {
      name: "Codex",
      found: "not registered",
      fix: expect.stringMatching(/^Run `node .*onlythis\.js.? install codex`\.$/),
    },
    { name: "Claude Desktop", found: expect.stringContaining("does not start") },
    { name: "Daemon", ok: true },
  ]);
  person.run("install");
  expect(person.run("doctor").status).toBe(0);
});
