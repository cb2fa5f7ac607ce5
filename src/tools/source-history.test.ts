import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { zstdDecompressSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeChange } from "../model/receipt.ts";
import { openTestDesk } from "./testing/desk.ts";

const code = (name, lines = 30) =>
  Array.from({ length: lines }, (_, line) => `const ${name}${line} = ${line};\n`).join("");
const noise = (bytes) => randomBytes(bytes / 2).toString("hex");
const picture = (shade) => Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, shade]);

/** A desk whose files have been scanned and copied, as a running daemon's have. */
async function openScanned(files, prepare = () => {}) {
  const desk = openTestDesk(files);
  const at = (path) => join(desk.projectRoot, path);
  const scan = async () => {
    desk.workspace.tree.start();
    await desk.workspace.tree.settled();
    await desk.workspace.documents.survey.finished();
  };
  const receipts = (filter) => desk.workspace.log.receipts.list({ kind: "change", ...filter });
  prepare(desk);
  // What has changed since a root was first seen counts as changed, so this one is first seen again.
  desk.workspace.records.delete("baseline-of-files", "");
  await sleep(2);
  await scan();
  // Times of birth lag the clock by up to a tick, so a file made sooner could pass for one that was there.
  await sleep(15);
  return Object.assign(desk, {
    at,
    receipts,
    mode: (path) => fs.statSync(at(path)).mode & 0o777,
    changes: () =>
      receipts()
        .flatMap(({ changes }) => changes.map((change) => `${change.path}: ${describeChange(change)}`))
        .sort(),
    /** Gives the receipts that the next start leaves. */
    async whileDown(work) {
      const after = desk.workspace.log.receipts.lastId();
      await desk.restart(work);
      await scan();
      return receipts({ after }).map(({ id }) => id);
    },
    /** All that the copies and steps hold. */
    stored() {
      const { db } = desk.workspace;
      const packs = db.all("SELECT body FROM packs").map(({ body }) => zstdDecompressSync(body));
      return packs.join("") + JSON.stringify([db.all("SELECT * FROM changes"), db.all("SELECT * FROM documents")]);
    },
  });
}

const filesUnder = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => [name, fs.statSync(join(folder, name), { bigint: true }).ctimeNs]);

test("W9: source that a shell changed, added, renamed and deleted while the daemon was down is undone, and .git is untouched", async () => {
  const files = { "src/a.ts": code("a"), "src/b.ts": code("b"), "run.sh": "#!/bin/sh\r\nrun\r\n", Makefile: "" };
  let git = [];
  const project = await openScanned(files, ({ projectRoot, folder }) => {
    const env = { PATH: process.env.PATH, HOME: folder };
    for (const command of ["init", "add -A"])
      execFileSync("git", command.split(" "), { cwd: projectRoot, env, stdio: "ignore" });
    fs.chmodSync(join(projectRoot, "run.sh"), 0o750);
    git = filesUnder(join(projectRoot, ".git"));
  });
  const { at } = project;
  const receipts = await project.whileDown(() => {
    project.write("src/a.ts", code("a").replace("a2 =", "first =").replace("a25 =", "second ="));
    project.write("src/new.ts", "fresh\n");
    fs.renameSync(at("src/b.ts"), at("src/c.ts"));
    for (const path of ["run.sh", "Makefile"]) fs.rmSync(at(path));
  });
  expect(project.changes()).toEqual([
    "Makefile: deleted",
    "run.sh: deleted",
    "src/a.ts: +2 −2 lines",
    "src/c.ts: moved from src/b.ts",
    "src/new.ts: created, +1 −0 lines",
  ]);
  const [{ id }] = project.receipts({ path: "src/a.ts" });
  project.undo({ receipt: id, path: "src/a.ts", hunk: 1 });
  expect(project.read("src/a.ts")).toBe(code("a").replace("a2 =", "first ="));
  project.undo({ receipts });
  for (const [path, text] of Object.entries(files)) expect(project.read(path)).toBe(text);
  expect(fs.readdirSync(at("src"))).toEqual(["a.ts", "b.ts"]);
  expect(project.mode("run.sh")).toBe(0o750);
  expect(filesUnder(at(".git"))).toEqual(git);
});

test("W9: the watcher records a save in place, a save by rename and a rename", async () => {
  const desk = await openScanned({ "a.ts": code("a"), "b.ts": code("b"), "c.ts": code("c"), "d.ts": code("d") });
  fs.appendFileSync(desk.at("a.ts"), "more\n");
  desk.write(".b.tmp", `${code("b")}more\n`);
  fs.renameSync(desk.at(".b.tmp"), desk.at("b.ts"));
  fs.renameSync(desk.at("c.ts"), desk.at("d.ts"));
  desk.write("c.ts", "another\n");
  await expect
    .poll(desk.changes)
    .toEqual([
      "a.ts: +1 −0 lines",
      "b.ts: +1 −0 lines",
      "c.ts: created, +1 −0 lines",
      "d.ts: deleted",
      "d.ts: moved from c.ts",
    ]);
});

test("W9: a changed mode is a change, outlasts the undo of an earlier edit, and comes back with its file", async () => {
  const desk = await openScanned({ "run.sh": code("a") });
  const first = desk.mode("run.sh");
  const edit = desk.outside("run.sh", code("b"));
  const [chmod] = await desk.whileDown(() => fs.chmodSync(desk.at("run.sh"), 0o555));
  expect(desk.changes()).toContain(`run.sh: mode ${first.toString(8)} to 555`);
  const { receipt } = desk.undo(chmod);
  expect(desk.mode("run.sh")).toBe(first);
  desk.undo(receipt);
  expect(desk.mode("run.sh")).toBe(0o555);
  await desk.whileDown(() => fs.chmodSync(desk.at("run.sh"), 0o700));
  desk.undo(edit);
  expect([desk.read("run.sh"), desk.mode("run.sh")]).toEqual([code("a"), 0o700]);
  desk.undo({ receipts: await desk.whileDown(() => fs.rmSync(desk.at("run.sh"))) });
  expect([desk.read("run.sh"), desk.mode("run.sh")]).toEqual([code("a"), 0o700]);
});

test("W9: what cannot be undone is listed with its reason, and a group's undo names what it left", async () => {
  const large = "x".repeat(2 * 2 ** 20 + 1);
  const latin = (word) => Buffer.from(`caf\xe9 ${word}`, "latin1");
  const desk = await openScanned({ "a.ts": "one\n", "b.png": picture(1), "c.txt": large, "d.txt": latin("one") });
  const changed = { "b.png": picture(2), "c.txt": `${large}y`, "d.txt": latin("two"), "e.bin": Buffer.from([0]) };
  const receipts = await desk.whileDown(() => {
    for (const [path, content] of Object.entries({ "a.ts": "two\n", ...changed })) desk.write(path, content);
  });
  const listed = (await desk.call("receipt_list", { since: 0 })).text;
  for (const line of [
    "b.png changed; cannot be undone: not a text file",
    "c.txt changed; cannot be undone: too large for history",
    "d.txt changed; cannot be undone: not UTF-8",
    "e.bin created; cannot be undone: not a text file",
  ])
    expect(listed).toContain(line);
  const [{ id }] = desk.receipts({ path: "b.png" });
  expect(() => desk.undo({ receipt: id, path: "b.png" })).toThrow("b.png (not a text file) cannot be undone.");
  const { skipped, paths, receipt } = desk.undo({ receipts });
  expect(paths).toEqual(["a.ts"]);
  expect(skipped.map(({ path, obstacle }) => `${path} ${obstacle}`).sort()).toEqual([
    "b.png binary",
    "c.txt too-large",
    "d.txt not-utf8",
    "e.bin binary",
  ]);
  expect(desk.workspace.log.receipts.get(receipt).note).toMatch(/^Not all: .*b\.png/);
  for (const [path, content] of Object.entries(changed))
    expect(fs.readFileSync(desk.at(path)).equals(Buffer.from(content))).toBe(true);
});

test("W9: with no copy there is no undo, and it says so", async () => {
  const desk = openTestDesk({ "a.ts": "one\n", "b.ts": "one\n" });
  const { survey } = desk.workspace.documents;
  await vi.waitFor(() => {
    desk.write("a.ts", "two\n");
    const [[, { since }]] = desk.workspace.records.list("baseline-of-files");
    expect(fs.statSync(join(desk.projectRoot, "a.ts")).ctimeMs).toBeGreaterThan(since + 1);
  });
  fs.rmSync(join(desk.projectRoot, "b.ts"));
  survey.checkAll(["a.ts", "b.ts"]);
  await survey.finished();
  const receipts = desk.workspace.log.receipts.list({});
  expect(receipts.flatMap(({ changes }) => changes.map(describeChange)).sort()).toEqual([
    "changed; cannot be undone: no earlier copy",
    "deleted; cannot be undone: no earlier copy",
  ]);
  const later = desk.outside("a.ts", "three\n");
  for (const restore of [false, true])
    expect(() => desk.undo({ receipts: receipts.map(({ id }) => id) }, restore)).toThrow("a.ts (no earlier copy)");
  desk.undo(later);
  expect(fs.readdirSync(desk.projectRoot)).toEqual(["a.ts"]);
  expect(desk.read("a.ts")).toBe("two\n");
});

test("W9: a file that is spoilt and mended keeps its past, and one that was never text is never emptied", async () => {
  const desk = await openScanned({ "a.ts": code("a"), "b.dat": Buffer.from([0, 1]) });
  const edit = desk.outside("a.ts", code("a").replace("a2 =", "mine ="));
  await desk.whileDown(() => desk.write("a.ts", Buffer.from([0xc3])));
  expect(() => desk.undo(edit, true)).toThrow("a.ts (not UTF-8) cannot be undone");
  await desk.whileDown(() => desk.write("a.ts", `${code("a").replace("a2 =", "mine =")}more\n`));
  desk.undo(edit);
  expect(desk.read("a.ts")).toBe(`${code("a")}more\n`);
  expect(() => desk.undo(desk.outside("b.dat", "text\n"), true)).toThrow("b.dat (not a text file) cannot be undone");
});

test("W9: history gives the bytes of a picture and of a text, before and after", async () => {
  const desk = await openScanned({ "a.png": picture(1), "a.ts": "one\n" });
  const both = (receipt) => {
    const { log } = desk.workspace;
    const [{ document, before, after }] = log.steps.ofReceipt(receipt);
    return [before, after].map((version) => log.bytesOf(document, version));
  };
  const [drawn] = await desk.whileDown(() => desk.write("a.png", picture(2)));
  await desk.whileDown(() => fs.rmSync(desk.at("a.png")));
  desk.outside("a.ts", "two\n");
  const typed = desk.outside("a.ts", "three\n");
  desk.outside("a.ts", "four\n");
  desk.workspace.log.contents.needsSweep = true;
  Array.from(desk.workspace.log.contents.sweepIfNeeded());
  expect(both(drawn)).toEqual([picture(1), picture(2)]);
  expect(both(typed).map(String)).toEqual(["two\n", "three\n"]);
});

test("W8: an undo of one conversation's source edits keeps another's, and agents still write no source", async () => {
  const desk = await openScanned({ "a.ts": code("a") });
  const edit = async (id, old) => {
    const input = { file_path: "a.ts", old_string: old, new_string: `${id} =` };
    await desk.client(id).use("Edit", input, () => desk.write("a.ts", desk.read("a.ts").replace(old, `${id} =`)));
    return desk.workspace.log.receipts.lastId();
  };
  const receipt = await edit("first", "a2 =");
  await edit("second", "a10 =");
  await edit("first", "a20 =");
  expect((await desk.call("receipt_undo", { receipt })).code).toBe("READ_ONLY");
  expect((await desk.call("file_write", { path: "a.ts", content: "" })).code).toBe("READ_ONLY");
  desk.undo({ conversation: "first" });
  expect(desk.read("a.ts")).toBe(code("a").replace("a10 =", "second ="));
});

test("W9: a worktree has history, and its contents are stored once", async () => {
  const files = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.ts`, noise(4000)]));
  const desk = await openScanned({ ...files, "twin.ts": files["a.ts"] });
  const tree = join(desk.folder, "worktree");
  fs.cpSync(desk.projectRoot, tree, { recursive: true });
  await vi.waitFor(() => expect(Date.now()).toBeGreaterThan(fs.statSync(join(tree, "twin.ts")).ctimeMs + 20));
  desk.workspace.access.addWorktree(tree);
  await desk.workspace.tree.settled();
  await desk.workspace.documents.survey.finished();
  expect(desk.workspace.db.get("SELECT total(size) AS bytes FROM packs").bytes).toBe(12_000);
  desk.undo({ receipts: await desk.whileDown(() => fs.rmSync(join(tree, "b.ts"))) });
  expect(fs.readFileSync(join(tree, "b.ts"), "utf8")).toBe(files["b.ts"]);
});

test("W9: key files, hidden and ignored files leave no trace, and a cleared history none of a deleted file", async () => {
  const closed = [".env", "server.key", "config/credentials.json", ".secret/a.ts", "dist/a.js"];
  const files = { ".gitignore": "dist\n", "a.ts": "kept\n", "b.ts": "departed\n" };
  const desk = await openScanned(
    { ...files, ...Object.fromEntries(closed.map((path) => [path, "SECRET one"])) },
    (made) => fs.symlinkSync(".env", join(made.projectRoot, "link.ts")),
  );
  await desk.whileDown(() => {
    for (const path of [...closed, "new.pem"]) desk.write(path, "SECRET two");
    fs.rmSync(desk.at("b.ts"));
  });
  expect(desk.changes()).toEqual(["b.ts: deleted"]);
  expect(desk.stored()).toContain("departed");
  expect(desk.stored()).not.toMatch(/SECRET|\.env|\.key|\.pem|credentials/);
  await desk.workspace.retention.clear();
  expect(desk.stored()).not.toContain("departed");
  desk.undo(desk.outside("a.ts", "lost\n"));
  expect(desk.read("a.ts")).toBe("kept\n");
});

test("W9: a file that comes to be ignored loses its copy, and one that ceases to be is not taken for new", async () => {
  const desk = await openScanned({ ".gitignore": "late.ts\n", "a.ts": "kept\n", "local.ts": "private\n" });
  desk.write("late.ts", "old\n");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 10_000 });
  onTestFinished(() => void vi.useRealTimers());
  await desk.whileDown(() => desk.write(".gitignore", "late.ts\nlocal.ts\n"));
  expect(desk.stored()).not.toMatch(/private|local/);
  await desk.whileDown(() => desk.write(".gitignore", ""));
  expect(desk.changes()).toEqual([]);
  desk.undo({ receipts: await desk.whileDown(() => fs.rmSync(desk.at("late.ts"))) });
  expect(desk.read("late.ts")).toBe("old\n");
});

test("P8: source changes beyond the fence are flagged, and agents hear nothing of them or of closed files", async () => {
  const desk = await openScanned({
    "a.ts": code("a"),
    "hush.ts": code("b"),
    "hush.png": picture(1),
    "shut.ts": "one\n",
  });
  desk.workspace.fence.set([desk.passage("a.ts", "const a2 = 2;\nconst a3 = 3;")]);
  const inside = desk.outside("a.ts", desk.read("a.ts").replace("a2 = 2", "a2 = two"));
  await Promise.resolve();
  const beyond = desk.outside("a.ts", desk.read("a.ts").replace("a20 =", "hush ="));
  await Promise.resolve();
  const others = await desk.whileDown(() => {
    desk.write("hush.png", picture(2));
    fs.rmSync(desk.at("hush.ts"));
  });
  const flagged = desk.receipts({ outsideFence: true }).map(({ id }) => id);
  expect(flagged).toEqual([...others, beyond]);
  const fenced = (await desk.call("receipt_list", { since: 0 })).text;
  expect(fenced).toContain(`receipt=${inside}`);
  expect(fenced).not.toMatch(new RegExp(`hush|receipt=${beyond}`));

  desk.workspace.fence.lift();
  desk.outside("shut.ts", "two\n");
  await desk.whileDown(() => desk.write(".gitignore", "shut.ts\n"));
  const open = (await desk.call("receipt_list", { since: 0 })).text;
  expect(open).toContain("hush.ts deleted");
  expect(open).not.toContain("shut");
});

test("W9: busy files share one receipt, and give way before real history does", async () => {
  const desk = await openScanned({ "a.ts": code("a"), "a.log": "", "b.log": "" });
  desk.workspace.tree.close();
  const { log, retention } = desk.workspace;
  log.contents.capBytes = 2 * 2 ** 20;
  const real = desk.outside("a.ts", code("b"));
  for (let round = 0; round < 120; round++)
    for (const path of ["a.log", "b.log"]) desk.outside(path, `${round < 20 ? round : noise(12_000)}\n`);
  expect(desk.receipts({ limit: -1 }).filter(({ tool }) => tool === "busy")).toHaveLength(1);
  expect(desk.receipts({ limit: -1 }).length).toBeLessThan(25);
  expect(retention.usage().bytes).toBeGreaterThan(log.contents.capBytes);
  await retention.tidy();
  expect(retention.usage().bytes).toBeLessThan(log.contents.capBytes);
  desk.undo(real);
  expect(desk.read("a.ts")).toBe(code("a"));
  const last = desk.read("a.log");
  desk.undo(desk.outside("a.log", "gone\n"));
  expect(desk.read("a.log")).toBe(last);
});

test("W9: the cap covers the copies; a project that would pass it says so, and keeps room for history", async () => {
  const capBytes = 4 * 2 ** 20;
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`f${index}.txt`, noise(100_000)]));
  const desk = await openScanned({ ...files, "z.md": "# Page\n" }, ({ workspace }) => {
    workspace.log.contents.capBytes = capBytes;
  });
  const { log, notices, retention } = desk.workspace;
  expect(retention.usage().bytes).toBeGreaterThan(capBytes / 2);
  expect(retention.usage().bytes).toBeLessThan(capBytes * 0.75);
  expect(notices.list().map(({ id }) => id)).toEqual(["copies-full"]);
  const bare = Object.keys(files).find((path) => !log.heads.at(path).copy);
  const page = desk.outside("z.md", "# Other\n");
  // This ends the burst, so that the next change has a receipt of its own.
  desk.workspace.documents.catchUp("z.md");
  expect(() => desk.undo(desk.outside(bare, "one\n"), true)).toThrow("(no earlier copy) cannot be undone");
  const again = desk.outside(bare, "two\n");
  await retention.tidy();
  desk.undo({ receipts: [page, again] });
  expect([desk.read("z.md"), desk.read(bare)]).toEqual(["# Page\n", "one\n"]);
});

test("W9, P9: a save through a temporary file that history has already seen is an edit, and is undone as one", async () => {
  const desk = await openScanned({ "a.ts": code("a") });
  const link = desk.link(desk.passage("a.ts", "const a3 = 3;"));
  desk.outside("a.tmp", code("a").replace("a9 = 9", "a9 = 90"));
  fs.renameSync(join(desk.projectRoot, "a.tmp"), join(desk.projectRoot, "a.ts"));
  desk.workspace.documents.read("a.ts");
  const [saved] = desk.workspace.log.receipts.list({ kind: "change", path: "a.ts" });
  expect(saved.changes.filter(({ path }) => path === "a.ts").map(describeChange)).toEqual(["+1 −1 lines"]);
  expect((await desk.call("link_read", { link })).text).toContain("const a3 = 3;");
  desk.undo({ receipt: saved.id, path: "a.ts" });
  expect(desk.read("a.ts")).toBe(code("a"));
});
