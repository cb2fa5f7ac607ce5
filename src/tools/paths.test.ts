import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { finish } from "../model/work.ts";
import { detailing } from "../workspace/history/details.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

function deskWithNeighbours() {
  const desk = openTestDesk({
    "a.md": "open\n",
    ".gitignore": "build/\n*.log\n!keep.log\n",
    "sub/.gitignore": "local.ts\n",
    ...Object.fromEntries(
      [
        ".env",
        "prod.env",
        "key.pem",
        "id_rsa",
        ".hidden/n.md",
        "build/out.js",
        "x.log",
        "sub/local.ts",
        "node_modules/p/i.js",
      ].map((path) => [path, "SECRET\n"]),
    ),
    "build/notes.md": "open\n",
    "keep.log": "open\n",
    "code.ts": "open\n",
  });
  for (const name of ["project-old", "vault"]) mkdirSync(join(desk.folder, name));
  writeFileSync(join(desk.folder, "project-old/x.md"), "SECRET\n");
  writeFileSync(join(desk.stateFolder, "x.md"), "SECRET\n");
  symlinkSync(join(desk.folder, "project-old/x.md"), join(desk.projectRoot, "out.md"));
  symlinkSync(join(desk.folder, "project-old"), join(desk.projectRoot, "door"), "junction");
  symlinkSync(join(desk.folder, "project-old/new.md"), join(desk.projectRoot, "dangling.md"));
  symlinkSync(".env", join(desk.projectRoot, "env.md"));
  return desk;
}

test("A2: no spelling of a closed path gets through any tool", async () => {
  const desk = deskWithNeighbours();
  desk.workspace.start();
  const paths = [
    "../project-old/x.md",
    join(desk.folder, "project-old/x.md"),
    "sub/../../project-old/x.md",
    "out.md",
    "door/x.md",
    "dangling.md",
    "env.md",
    ".env",
    "./.env",
    "prod.env",
    "key.pem",
    "id_rsa",
    ".hidden/n.md",
    "sub/../.hidden//n.md",
    "build/out.js",
    "x.log",
    "sub/local.ts",
    "node_modules/p/i.js",
    join(desk.stateFolder, "x.md"),
  ];
  for (const path of paths) {
    const link = `onlythis://project/${encodeURIComponent(path)}`;
    const calls = [
      ["file_read", { path }],
      ["file_write", { path, content: "x" }],
      ["file_patch", { path, edits: [{ old: "SECRET", new: "x" }] }],
      ["file_patch", { path: link, edits: [{ new: "x" }] }],
      ["link_read", { link }],
      ["link_read", { link: `${link}#L1` }],
      ["reference_open", { link }],
      ["receipt_list", { path }],
      ["receipt_write", { note: "n", link }],
    ];
    for (const [tool, args] of calls)
      expect([tool, path, (await desk.call(tool, args)).code]).toEqual([tool, path, "OUTSIDE_ROOTS"]);
    const added = await desk.call("canvas_add_file", { path });
    const [, cardLink] = /link=(\S+)/.exec(added.text) ?? [];
    if (cardLink) expect((await desk.call("link_read", { link: cardLink })).text).not.toContain("SECRET");
  }
  for (const path of ["..", "door", ".hidden"])
    expect((await desk.call("file_list", { path })).code).toBe("OUTSIDE_ROOTS");
  expect((await desk.call("knowledge_query", { query: "SECRET" })).details.hits).toEqual([]);
  expect((await desk.call("file_read", { path: "a\0.md" })).code).toBe("INVALID");
  expect(readdirSync(join(desk.folder, "project-old"))).toEqual(["x.md"]);
  for (const path of ["build/notes.md", "keep.log", "code.ts"])
    expect((await desk.call("file_read", { path })).text).toContain("open");
  expect((await desk.call("file_patch", { path: "code.ts", edits: [{ old: "open", new: "x" }] })).code).toBe(
    "READ_ONLY",
  );
});

test("A2: what the person points at in a hidden file is open, and the rest of it is not", async () => {
  const desk = openTestDesk({ ".config/ci.yml": "shown: 1\nSECRET: 2\n" });
  desk.workspace.queue.add([desk.passage(".config/ci.yml", "shown: 1")], { byPerson: true });
  const { text } = await desk.call("canvas_pull");
  expect(text).toContain("shown: 1");
  expect(text).not.toContain("SECRET");
  expect((await desk.call("link_read", { link: "onlythis://project/.config/ci.yml#L2" })).code).toBe("OUTSIDE_ROOTS");
});

test("A3: a model gets an outside file's path, until the person queues that very card", async () => {
  const desk = openTestDesk({ "board.canvas": { nodes: [frame("f", 0, 0, 3000, 3000), card("c", 10, 10)] } });
  for (const name of ["meant", "smuggled"]) writeFileSync(join(desk.folder, `${name}.md`), `${name}content\n`);
  const add = (name) =>
    desk.call("canvas_edit", { ops: [{ op: "add", id: name, file: join(desk.folder, `${name}.md`), in: "f" }] });
  await add("meant");
  await desk.call("canvas_enqueue", { nodes: [{ id: "meant" }] });
  expect((await desk.call("canvas_pull")).text).not.toContain("meantcontent");
  desk.workspace.queue.add([{ kind: "cards", path: "board.canvas", ids: ["f"] }], { byPerson: true });
  await add("smuggled");
  const { text } = await desk.call("canvas_pull");
  expect(text).toContain("meantcontent");
  expect(text).not.toContain("smuggledcontent");
});

test("A2: an added root is read-only until the person says otherwise, and has its own links", async () => {
  const desk = deskWithNeighbours();
  const path = join(desk.folder, "vault/n.md");
  writeFileSync(path, "note\n");
  const patch = () => desk.call("file_patch", { path, edits: [{ old: "note", new: "NOTE" }] });
  desk.workspace.access.allow(join(desk.folder, "vault"), false);
  expect((await desk.call("link_read", { link: "onlythis://vault/n.md" })).text).toContain("note");
  expect((await patch()).code).toBe("READ_ONLY");
  desk.workspace.access.allow(join(desk.folder, "vault"), true);
  await desk.restart();
  expect((await patch()).text).toContain("link=onlythis://vault/n.md");
  expect(readFileSync(path, "utf8")).toBe("NOTE\n");
  expect((await desk.call("roots_describe")).text).toContain("- vault: ");
});

test("A2: the drawer's agent needs the person's yes for a file of instructions", async () => {
  const desk = openTestDesk();
  const write = (answer) =>
    desk.agent("chat", { conversation: { kind: "drawer" }, confirm: async () => answer })("file_write", {
      path: "AGENTS.md",
      content: "x",
    });
  expect((await write(false)).code).toBe("READ_ONLY");
  await write(true);
  expect(desk.read("AGENTS.md")).toBe("x");
});

test("a name stored as NFD is found as NFC, and no twin is made", async () => {
  const desk = openTestDesk({ ["café/résumé.md".normalize("NFD")]: "one\n" });
  await desk.call("file_patch", { path: "café/résumé.md".normalize("NFC"), edits: [{ old: "one", new: "two" }] });
  expect(readdirSync(desk.projectRoot, { recursive: true })).toHaveLength(2);
  expect(desk.read("café/résumé.md".normalize("NFD"))).toBe("two\n");
});

test.each([
  "计".repeat(82),
  "a#b",
  "100%",
  "two words",
  "😀",
  "(x)",
  ...(process.platform === "win32" ? [] : ["what?"]),
])("a page called %s saves and links", async (name) => {
  const desk = openTestDesk();
  const { text } = await desk.call("file_write", { path: `${name}.md`, content: "hello\n" });
  expect((await desk.call("link_read", { link: `(see ${/link=(\S+)/.exec(text)[1]}).` })).text).toContain("hello");
  expect(readdirSync(desk.projectRoot)).toEqual([`${name}.md`]);
});

test("A6: a token in a page reaches no result and no receipt", async () => {
  const desk = openTestDesk({ "a.md": "my token is hunter2hunter2\n" });
  desk.workspace.secrets.add("hunter2hunter2");
  const result = await desk.call("link_read", { link: "onlythis://project/a.md" });
  expect(result.details.leakGuards).toMatchObject({ tokenFound: true, statePathFound: false });
  expect(JSON.stringify([result, finish(detailing(desk.workspace, result.receipt))])).not.toContain("hunter2");
});

test("A6: a saved API key that is also written in a page reaches no result", async () => {
  const key = "sk-0123456789abcdefghijklmnop";
  const desk = openTestDesk({ "a.md": `the key is ${key}\n` });
  desk.write("../home/agent/auth.json", { openai: { type: "api_key", key } });
  expect((await desk.call("file_read", { path: "a.md" })).text).toContain("the key is [withheld]");
});
