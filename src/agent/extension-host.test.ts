/** @module-tag slow */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Audience, type Extension, ExtensionHost } from "./extension-host.ts";
import { findSources } from "./sources.ts";

const E = ".pi/extensions";

const command = (name: string, body: string, imports = "") =>
  `${imports}\nexport default (api) => api.registerCommand("${name}", { handler: async (args, ctx) => { ${body} } });`;

function project(files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "onlythis-extensions-")));
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const host = new ExtensionHost({ projectRoot: root, beforeStart() {}, onProblem() {} });
  onTestFinished(async () => {
    vi.useRealTimers();
    await host.close();
    rmSync(root, { recursive: true });
  });
  const problems = () => Object.fromEntries(host.problems.map(({ source, message }) => [source, message]));
  /** Gives what the command notified. */
  async function run(loaded: Extension[], name: string, signal = new AbortController().signal, said: string[] = []) {
    const owner = loaded.find(({ commands }) => commands.some((each) => each.name === name));
    if (!owner) throw new Error(`No /${name}: ${JSON.stringify(problems())}`);
    const audience: Audience = { signal, ui: { ask: async () => undefined, notify: (text) => said.push(text) } };
    await host.runCommand(owner, name, "", audience);
    return said;
  }
  return { root, write, host, problems, run };
}

test("A4: finding sources runs nothing, and lists every project file that they import", () => {
  const { root } = project({
    [`${E}/a.ts`]: `import "../../lib/one.js"; require("node:fs").writeFileSync(__dirname + "/ran", "");`,
    [`${E}/types.d.ts`]: "",
    "lib/one.ts": `export * from './deep'; const data = await import(\`./data.json\`);`,
    "lib/deep/index.ts": `import "../one.ts";`,
    "lib/data.json": "{}",
    "lib/unused.ts": "",
    ".onlythis/agents/editor/agent.ts": "",
    [`.onlythis/agents/editor/${E}/b.ts`]: "",
  });
  const found = findSources(root).map(({ agent, hashes }) => [
    agent,
    [...hashes.keys()].map((real) => relative(root, real)),
  ]);
  expect(found).toEqual([
    [undefined, [`${E}/a.ts`, "lib/one.ts", "lib/deep/index.ts", "lib/data.json"]],
    ["editor", [".onlythis/agents/editor/agent.ts"]],
    ["editor", [`.onlythis/agents/editor/${E}/b.ts`]],
  ]);
  expect(existsSync(join(root, E, "ran"))).toBe(false);
});

test("A4: a file made to be slow to scan is not", () => {
  const imports = Array.from({ length: 100_000 }, (_, n) => `import "./${n}";`).join("");
  const { root } = project({
    [`${E}/a.ts`]: `from${" ".repeat(1_000_000)}${imports} import "./last";`,
    [`${E}/last.js`]: "",
  });
  expect(findSources(root).map(({ hashes }) => hashes.size)).toEqual([1]);
});

test("extensions load with no node_modules, and a broken, exiting or hanging one is named while the rest work", async () => {
  const { root, host, problems, run } = project({
    [`${E}/a-first.ts`]: `
      import { defineExtension, type ExtensionApi } from "@pi-web/extension-kit";
      import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
      import { Type } from "typebox";
      import { word } from "../../word.mjs";
      import data from "../../data.json";
      export default defineExtension((api: ExtensionApi) => api.registerCommand("first", {
        handler: async (_args, ctx) => ctx.ui.notify([word, data.n, Type.String().type].join(" ")),
      }));`,
    "word.mjs": `export const word = "hello";`,
    "data.json": `{"n": 1}`,
    [`${E}/b-syntax.ts`]: "export default (api => {",
    [`${E}/c-spins.ts`]: `require("node:fs").writeFileSync("spinning", ""); while (true) {}`,
    [`${E}/d-exits.ts`]: "process.exit(3);",
    [`${E}/d-killed.ts`]: `process.kill(process.pid, "SIGKILL");`,
    [`${E}/e-events.ts`]: `export default (pi) => pi.on("tool_call", () => {});`,
    [`${E}/f-internals.ts`]: `import { SessionManager } from "@earendil-works/pi-coding-agent"; SessionManager.create();`,
    [`${E}/g-package.ts`]: `import "left-pad";`,
    [`${E}/h-tool.ts`]: `export default (api) => api.registerTool({ name: "no spaces", description: "" });`,
    [`${E}/z-last.ts`]: command("last", `ctx.ui.setWidget("x")`),
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const loading = host.use(findSources(root));
  await expect.poll(() => existsSync(join(root, "spinning"))).toBe(true);
  vi.advanceTimersToNextTimer();
  const loaded = await loading;
  expect(problems()).toEqual({
    [`${E}/b-syntax.ts`]: expect.stringContaining("Unexpected token"),
    [`${E}/c-spins.ts`]: expect.stringContaining("did not load within"),
    [`${E}/d-exits.ts`]: expect.stringContaining("process.exit would end"),
    [`${E}/d-killed.ts`]: expect.stringContaining("crashed"),
    [`${E}/e-events.ts`]: expect.stringMatching(/api\.on is not supported.*registerCommand and registerTool/),
    [`${E}/f-internals.ts`]: expect.stringMatching(/SessionManager is not supported.*registerCommand/),
    [`${E}/g-package.ts`]: expect.stringMatching(/left-pad.*may import/),
    [`${E}/h-tool.ts`]: expect.stringMatching(/name: .*parameters: .*execute: /),
  });
  expect(await run(loaded, "first")).toEqual(["hello 1 string"]);
  await expect(run(loaded, "last")).rejects.toThrow(/ctx\.ui\.setWidget is not supported.*ctx\.ui\.select/);
});

test("A4: a file that was not shown, or has changed since, does not run", async () => {
  const mark = `import { writeFileSync } from "node:fs"; writeFileSync("ran", "");`;
  const { root, write, host, run } = project({
    [`${E}/computed.ts`]: command("computed", `await import(["../..", "unseen.ts"].join("/"))`),
    [`${E}/native.ts`]: command("native", `await import(["../..", "unseen.mjs"].join("/"))`),
    [`${E}/late.ts`]: command("late", `await import("../../late.ts")`),
    [`${E}/package.ts`]: command("package", `await import("installed")`),
    "unseen.ts": mark,
    "unseen.mjs": mark,
    "late.ts": "",
    "node_modules/installed/index.js": mark,
  });
  const loaded = await host.use(findSources(root));
  write("late.ts", mark);
  await expect(run(loaded, "computed")).rejects.toThrow("unseen.ts is not among the trusted files");
  await expect(run(loaded, "native")).rejects.toThrow("unseen.mjs is not among the trusted files");
  await expect(run(loaded, "package")).rejects.toThrow("is not among the trusted files");
  await expect(run(loaded, "late")).rejects.toThrow("late.ts has changed since it was trusted");
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("an error from a timer is named, and Stop ends a command that spins", async () => {
  const { root, host, problems, run } = project({
    [`${E}/timer.ts`]: command("timer", `setTimeout(() => { throw new Error("too late"); })`),
    [`${E}/spin.ts`]: command("spin", `ctx.ui.notify("spinning"); while (true) {}`),
    [`${E}/fine.ts`]: command("fine", `ctx.ui.notify(String(process.pid))`),
  });
  const sources = findSources(root);
  const loaded = await host.use(sources);
  await run(loaded, "timer");
  await expect.poll(problems).toEqual({ [`${E}/timer.ts`]: "too late" });
  const [before] = await run(loaded, "fine");

  const stopper = new AbortController();
  const said: string[] = [];
  const spinning = run(loaded, "spin", stopper.signal, said);
  await expect.poll(() => said).toEqual(["spinning"]);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  stopper.abort();
  await expect(spinning).rejects.toThrow("stopped");
  vi.advanceTimersToNextTimer();
  const [after] = await run(await host.use(sources), "fine");
  expect(after).not.toBe(before);
});

test("an extension that spins does not outlive a daemon that was killed", async () => {
  const spin = `(await import("node:fs")).writeSync(1, String(process.pid)); while (true) {}`;
  const { root } = project({ [`${E}/spin.ts`]: command("spin", spin) });
  const script = `
    import { ExtensionHost } from "${new URL("extension-host.ts", import.meta.url)}";
    import { findSources } from "${new URL("sources.ts", import.meta.url)}";
    const host = new ExtensionHost({ projectRoot: process.cwd(), beforeStart() {}, onProblem() {} });
    const [extension] = await host.use(findSources(process.cwd()));
    await host.runCommand(extension, "spin", "", { signal: new AbortController().signal });`;
  const daemon = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: root, env: {} });
  // The extensions' process shares this pipe, which therefore ends only when both have.
  const { stdout } = daemon;
  const pid = Number(String(await once(stdout, "data")));
  onTestFinished(() => void (stdout.readableEnded || process.kill(pid, "SIGKILL")));
  daemon.kill("SIGKILL");
  await expect.poll(() => stdout.readableEnded, { timeout: 15_000 }).toBe(true);
});

test("a tool's arguments are checked, and only an extension's tool gets ctx", async () => {
  const tool = (name: string) => `{
    name: "${name}", description: "",
    parameters: { type: "object", properties: { n: { type: "number" } }, required: ["n"] },
    execute: async (...args) => ({ content: [{ type: "text", text: args[1].n + " " + typeof args[4]?.ui }] }),
  }`;
  const { root, host } = project({
    [`${E}/tool.ts`]: `export default (api) => api.registerTool(${tool("count")});`,
    ".onlythis/agents/a/agent.ts": `
      import { defineAgent } from "onlythis/agent-kit";
      export default defineAgent({ name: "A", customTools: [${tool("count")}] });`,
  });
  const loaded = await host.use(findSources(root));
  const call = (args: object) =>
    Promise.all(loaded.map((each) => host.runTool(each, "count", args, { signal: new AbortController().signal })));
  expect(await call({ n: 1 })).toMatchObject([
    { content: [{ text: "1 object" }] },
    { content: [{ text: "1 undefined" }] },
  ]);
  await expect(call({ n: "one" })).rejects.toThrow("n must be number");
});
