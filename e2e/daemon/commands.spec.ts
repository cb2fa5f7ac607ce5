import { execFileSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";

const PAGE = "# Plan\n\n## Risks\n\nThe ferry is late.\n\n## Costs\n\nZanzibar is dear.\n";
const RISKS = "onlythis://project/plan.md#heading=Risks";

test("every command has help, wrong usage exits 2, and neither starts a daemon", async ({ desk }) => {
  const commands =
    "mcp start status stop serve token call read search history undo allow fence trust install uninstall doctor".split(
      " ",
    );
  const help = (await desk.cli("--help")).stdout;
  for (const command of commands) expect(help).toContain(`\n  ${command} `);
  expect(await desk.cli("fence", "--help")).toMatchObject({ code: 0, stdout: expect.stringContaining("--lift") });
  for (const args of [
    ["stauts"],
    ["status", "--nope"],
    ["undo", "x"],
    ["call"],
    ["call", "canvas_list", "{"],
    ["fence", RISKS, "--lift"],
  ]) {
    expect(await desk.cli(...args), args.join(" ")).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("error"),
    });
  }
  expect(desk.daemons()).toEqual([]);
});

test("opening a file gives the browser one ticket and prints another", async ({ desk }) => {
  test.skip(process.platform !== "linux", "Only xdg-open takes its browser from BROWSER.");
  desk.write("notes/a b.md", "hello");
  const browser = desk.write("../browser", `#!/bin/sh\nprintf %s "$1" > "${join(desk.folder, "opened")}"\n`);
  chmodSync(browser, 0o755);
  const { stdout, stderr } = await desk.run(["notes/a b.md"], { env: { BROWSER: browser } });
  const signIn = /http:\/\/127\.0\.0\.1:\d+\/\?doc=notes%2Fa%20b\.md#ticket=\w+/;
  expect({ stdout, stderr }).toEqual({ stdout: expect.stringMatching(signIn), stderr: "" });
  expect(desk.read("../opened")).toMatch(signIn);
  expect(stdout).not.toContain(desk.read("../opened"));

  // The daemon opens it for an agent, which then needs no ticket.
  expect((await (await desk.mcp()).call("canvas_open")).text).not.toContain("ticket");
  await expect.poll(() => desk.read("../opened")).toMatch(/doc=board\.canvas#ticket=/);
});

test("A1: another user cannot spend the ticket that stands in the browser's command line", async ({ desk }) => {
  test.skip(process.platform !== "linux" || process.geteuid?.() !== 0, "Only root can act as another user.");
  const browser = desk.write("../browser", `#!/bin/sh\nprintf %s "$1" > "${join(desk.folder, "opened")}"\n`);
  chmodSync(browser, 0o755);
  const trade = (url: string, user: number) => {
    const { port, hash } = new URL(url);
    const to = { host: "127.0.0.1", port, path: "/api/session", method: "POST" };
    const script = `process.setuid(${user});
      http.request(${JSON.stringify(to)}, (answer) => process.stdout.write(String(answer.resume().statusCode)))
        .setHeader("content-type", "application/json").end(JSON.stringify({ ticket: "${hash.split("=")[1]}" }))`;
    return execFileSync(process.execPath, ["-e", script], { encoding: "utf8", env: {} });
  };
  const nobody = 65534;
  const { stdout } = await desk.run([], { env: { BROWSER: browser } });
  const opened = desk.read("../opened");
  expect([trade(opened, nobody), trade(opened, 0)]).toEqual(["401", "200"]);
  // The one that is printed is yours to give away, as to a browser that runs under another account.
  expect(trade(/http:\S+/.exec(stdout)?.[0] ?? "", nobody)).toBe("200");

  await (await desk.mcp()).call("canvas_open");
  await expect.poll(() => desk.read("../opened")).toMatch(/board\.canvas#ticket=/);
  expect([trade(desk.read("../opened"), nobody), trade(desk.read("../opened"), 0)]).toEqual(["401", "200"]);
});

test("under SSH it opens no browser, and prints the forwarding line and a sign-in URL", async ({ desk }) => {
  const browser = desk.write("../browser", `#!/bin/sh\ntouch "${join(desk.folder, "opened")}"\n`);
  chmodSync(browser, 0o755);
  const { stdout } = await desk.run([], { env: { BROWSER: browser, SSH_CONNECTION: "192.0.2.1 5000 192.0.2.7 22" } });
  const { port } = await desk.start();
  expect(stdout).toMatch(new RegExp(`ssh -L ${port}:127.0.0.1:${port} .*@192.0.2.7[^]*:${port}/#ticket=`));
  expect(existsSync(join(desk.folder, "opened"))).toBe(false);
});

test("call, history and undo", async ({ desk }) => {
  desk.write("plan.md", PAGE);
  const input = JSON.stringify({ path: "plan.md", edits: [{ old: "late", new: "early" }] });
  const receipt = /receipt=(\d+)/.exec((await desk.run(["call", "file_patch", "-"], { input })).stdout)?.[1] ?? "";
  expect((await desk.cli("history")).stdout).toMatch(new RegExp(`^${receipt} .*shell +file_patch +plan.md`, "m"));
  expect(await desk.cli("undo", receipt)).toMatchObject({ code: 0 });
  expect(desk.read("plan.md")).toBe(PAGE);

  expect(await desk.cli("call", "file_read", '{"path":"gone.md"}')).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^NOT_FOUND/),
  });
  expect(await desk.cli("call", "no_such_tool")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no_such_tool"),
  });
});

test("P1: read gives what the link points at, and its failure as JSON", async ({ desk }) => {
  desk.write("plan.md", PAGE);
  const { stdout } = await desk.cli("read", `See ${RISKS} please`, "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    ok: true,
    readScope: "section-only",
    promptableText: expect.stringContaining("ferry"),
    scopeAudit: expect.anything(),
    leakGuards: expect.anything(),
  });
  expect(stdout).not.toContain("Zanzibar");

  const gone = await desk.cli("read", `${RISKS}x`, "--json");
  expect([gone.code, JSON.parse(gone.stdout)]).toEqual([
    1,
    { ok: false, code: "POINTER_GONE", message: expect.any(String) },
  ]);
});

test("P8: fence binds search and call until it is lifted", async ({ desk }) => {
  desk.write("plan.md", PAGE);
  await expect.poll(async () => (await desk.cli("search", "Zanzibar")).stdout).toContain("onlythis://project/plan.md");
  expect((await desk.cli("fence", RISKS)).stdout).toContain(RISKS);
  expect((await desk.cli("search", "Zanzibar", "--json")).stdout).not.toContain("is dear");
  expect((await desk.cli("read", "onlythis://project/plan.md#heading=Costs")).stderr).toMatch(/^OUTSIDE_FENCE/);
  expect(await desk.cli("fence", "plan.md")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^INVALID.*link/),
  });
  await desk.cli("fence", "--lift");
  expect((await desk.cli("search", "Zanzibar", "--json")).stdout).toContain("is dear");
});

test("A2: allow adds a root, read-only unless --write, and --remove takes it away", async ({ desk }) => {
  const path = desk.write("../vault/a.md", "kept");
  const patch = async () => (await desk.call("file_patch", { path, edits: [{ new: "!", append: true }] })).text;
  expect(await patch()).toMatch(/^OUTSIDE_ROOTS/);
  await desk.cli("allow", "../vault");
  expect(await patch()).toMatch(/^READ_ONLY/);
  await desk.cli("allow", "../vault", "--write");
  expect(await patch()).toContain("receipt=");
  await desk.cli("allow", "../vault", "--remove");
  expect(await patch()).toMatch(/^OUTSIDE_ROOTS/);
});

test("A4: trust names the files that will run, and --revoke takes it back", async ({ desk }) => {
  desk.write(".onlythis/agents/hello/agent.ts", "export default {};");
  expect((await desk.cli("trust")).stdout).toContain("hello/agent.ts");
  expect((await desk.request("trust.get", {})).trusted).toBe(true);
  await desk.cli("trust", "--revoke");
  expect((await desk.request("trust.get", {})).trusted).toBe(false);
});
