import { spawnSync } from "node:child_process";
import fs, { chmodSync, mkdtempSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { setAttributes } from "../workspace/disk/attributes.ts";
import { reachableStats } from "../workspace/disk/paths.ts";
import { restoreEntry, trashEntry } from "../workspace/entries.ts";
import { openTestDesk } from "./testing/desk.ts";

const xattr = process.platform === "win32" ? undefined : await import("@napi-rs/xattr");
const ACL = "system.posix_acl_access";
const PATCH = { path: "a.md", edits: [{ old: "One", new: "Two" }] };
const onLinux = test.runIf(process.platform === "linux");

const attributesOf = (real) =>
  Object.fromEntries(xattr.listAttributesSync(real).map((name) => [name, xattr.getAttributeSync(real, name)]));

/** In the kernel's form: the owner and user 1234 may write, the group may read, and others may not. */
const LIST = Buffer.from(
  ["02000000", "01000600ffffffff", "02000600d2040000", "04000400ffffffff", "10000600ffffffff", "20000000ffffffff"].join(
    "",
  ),
  "hex",
);

test.runIf(xattr)("W3: a page's and a board's attributes outlast a patch, typing and an undo", async () => {
  const desk = openTestDesk({ "a.md": "One.\n", "b.canvas": { nodes: [], edges: [] } });
  const files = ["a.md", "b.canvas"].map((path) => join(desk.projectRoot, path));
  const wanted = { "user.xdg.tags": Buffer.from([0, 255, 10]), "user.empty": Buffer.alloc(0) };
  for (const real of files)
    for (const [name, value] of Object.entries(wanted)) xattr.setAttributeSync(real, name, value);
  const { receipt } = await desk.call("file_patch", PATCH);
  desk.type("a.md", /$/, "Typed.\n");
  desk.undo(receipt);
  await desk.call("canvas_add_text", { board: "b.canvas", content: "New" });
  expect([desk.read("a.md"), desk.read("b.canvas")]).toEqual(["One.\nTyped.\n", expect.stringContaining("New")]);
  expect(files.map(attributesOf)).toMatchObject([wanted, wanted]);
});

onLinux("W3: a file keeps its ACL, so that its group gains no rights", async () => {
  const desk = openTestDesk({ "a.md": "One.\n" });
  const real = join(desk.projectRoot, "a.md");
  xattr.setAttributeSync(real, ACL, LIST);
  await desk.call("file_patch", PATCH);
  expect([desk.read("a.md"), attributesOf(real)[ACL], statSync(real).mode & 0o777]).toEqual(["Two.\n", LIST, 0o660]);
});

onLinux("W3: a file with no ACL does not gain its folder's", async () => {
  const desk = openTestDesk({ "a.md": "One.\n" });
  xattr.setAttributeSync(desk.projectRoot, "system.posix_acl_default", LIST);
  await desk.call("file_patch", PATCH);
  expect([desk.read("a.md"), attributesOf(join(desk.projectRoot, "a.md"))[ACL]]).toEqual(["Two.\n", undefined]);
});

onLinux(
  "W3: an attribute that the disk makes up, and lets nobody set, does not keep a file from being saved",
  async () => {
    const desk = openTestDesk({ "a.md": "One.\n" });
    xattr.setAttributeSync(join(desk.projectRoot, "a.md"), "user.drive.id", "1");
    const refusing = vi
      .spyOn(createRequire(import.meta.url)("@napi-rs/xattr"), "setAttributeSync")
      .mockImplementation(() => {
        throw new Error("Operation not supported (os error 95)");
      });
    onTestFinished(() => refusing.mockRestore());
    await desk.call("file_patch", PATCH);
    expect([desk.read("a.md"), refusing.mock.calls.length]).toEqual(["Two.\n", 1]);
  },
);

onLinux("W3: a new file that its owner may not write to takes attributes too", () => {
  const desk = openTestDesk({ "a.md": "One.\n" });
  const to = join(desk.projectRoot, "new");
  writeFileSync(to, "", { mode: 0o400 });
  setAttributes(to, new Map([["user.tag", Buffer.from("red")]]));
  // Root would have been let through with any mode.
  expect([String(attributesOf(to)["user.tag"]), statSync(to).mode & 0o777]).toEqual(["red", 0o600]);
});

onLinux("W3: a save that cannot keep a tag fails, and changes nothing", async () => {
  const desk = openTestDesk({ "a.md": "One.\n" });
  const real = join(desk.projectRoot, "a.md");
  xattr.setAttributeSync(real, "user.tag", "red");
  const failing = vi
    .spyOn(createRequire(import.meta.url)("@napi-rs/xattr"), "setAttributeSync")
    .mockImplementation(() => {
      throw new Error("No space left on device (os error 28)");
    });
  onTestFinished(() => failing.mockRestore());
  expect(await desk.call("file_patch", PATCH)).toMatchObject({
    code: "SAVE_FAILED",
    text: expect.stringContaining("No space"),
  });
  expect([desk.read("a.md"), readdirSync(desk.projectRoot)]).toEqual(["One.\n", ["a.md"]]);
});

/** Node cannot spell such a name. */
const python = (code, real) => spawnSync("python3", ["-c", `import os, sys; f = sys.argv[1]; ${code}`, real]);
const withOddName = test.runIf(process.platform === "linux" && python("", "").status === 0);
const ODD = String.raw`b"user.caf\xe9"`;

withOddName.for(["whole", "cut short"])("W3: a name that is not UTF-8 outlasts a save that is %s", async (save) => {
  let isCrashed = false;
  const renameSync = (from, to) => {
    if (save === "cut short" && !isCrashed && from.endsWith("-link")) throw new Error("Crash");
    fs.renameSync(from, to);
  };
  const desk = openTestDesk({ "a.md": "One.\n" }, { fileCalls: { ...fs, renameSync } });
  const real = join(desk.projectRoot, "a.md");
  xattr.setAttributeSync(real, "user.tag", "red");
  python(`os.setxattr(f, ${ODD}, b"odd")`, real);
  await desk.call("file_patch", PATCH);
  await desk.restart(() => (isCrashed = true));
  const kept = python(`print(os.getxattr(f, ${ODD}), os.getxattr(f, "user.tag"))`, real).stdout;
  expect([desk.read("a.md"), `${kept}`, readdirSync(desk.projectRoot)]).toEqual([
    "Two.\n",
    "b'odd' b'red'\n",
    ["a.md"],
  ]);
});

onLinux("W3: a file that an undo deleted comes back with its attributes, and a new one gets none", async () => {
  const desk = openTestDesk({});
  const real = join(desk.projectRoot, "a.md");
  const write = () => desk.call("file_write", { path: "a.md", content: "One.\n" });
  const made = await write();
  const wanted = { "user.tag": Buffer.from([0, 255]), [ACL]: LIST };
  for (const [name, value] of Object.entries(wanted)) xattr.setAttributeSync(real, name, value);
  const deleted = desk.undo(made.receipt, true);
  await desk.restart();
  const back = desk.undo(deleted.receipt);
  expect([attributesOf(real), statSync(real).mode & 0o777]).toEqual([wanted, 0o660]);
  desk.undo(back.receipt);
  await write();
  expect(attributesOf(real)).toEqual({});
});

onLinux.for([2, 25])("W3: %i deleted files get their attributes back, though one is saved twice", async (count) => {
  let failing = "";
  const renameSync = (from, to) => {
    if (to !== failing) return fs.renameSync(from, to);
    failing = "";
    throw new Error("Busy");
  };
  const desk = openTestDesk({}, { fileCalls: { ...fs, renameSync } });
  const reals = Array.from({ length: count }, (_, index) => join(desk.projectRoot, `${index}.md`));
  const receipts = [];
  for (const real of reals) {
    receipts.push((await desk.call("file_write", { path: real, content: "One.\n" })).receipt);
    xattr.setAttributeSync(real, "user.tag", real);
  }
  const deleted = desk.undo({ receipts });
  failing = join(desk.projectRoot, desk.workspace.log.steps.ofReceipt(deleted.receipt).at(-1).path);
  desk.undo(deleted.receipt);
  expect([failing, reals.map((real) => `${attributesOf(real)["user.tag"]}`)]).toEqual(["", reals]);
});

onLinux("clearing the history forgets a deleted file's attributes", async () => {
  const desk = openTestDesk({});
  const made = await desk.call("file_write", { path: "a.md", content: "One.\n" });
  xattr.setAttributeSync(join(desk.projectRoot, "a.md"), "user.tag", "red");
  desk.undo(made.receipt);
  expect(desk.workspace.records.list("attributes")).toHaveLength(1);
  await desk.workspace.retention.clear();
  expect(desk.workspace.records.list("attributes")).toEqual([]);
});

const OTHER_DISK = "/dev/shm";
const hasOtherDisk = ![undefined, reachableStats(tmpdir())?.dev].includes(reachableStats(OTHER_DISK)?.dev);

test.runIf(hasOtherDisk).for(["ahead", "by the write itself"])(
  "W3: attributes go to a trash on another disk and back, when the copy is made %s",
  async (when) => {
    const home = mkdtempSync(join(OTHER_DISK, "onlythis-"));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const desk = openTestDesk({ "old/deep/a.md": "One.\n", "old/locked.md": "" }, { home });
    const reals = ["old", "old/deep/a.md", "old/locked.md"].map((path) => join(desk.projectRoot, path));
    symlinkSync("nowhere", join(desk.projectRoot, "old/link"));
    // Every Linux keeps access lists in memory, but not every one tags.
    for (const real of reals) xattr.setAttributeSync(real, ACL, LIST);
    xattr.setAttributeSync(reals[0], "system.posix_acl_default", LIST);
    chmodSync(reals[0], 0o770);
    chmodSync(reals[2], 0o440);
    const look = () => reals.map((real) => [attributesOf(real), statSync(real).mode]);
    const before = look();
    const { workspace } = desk;
    if (when !== "ahead") vi.spyOn(workspace.documents, "moving").mockImplementation(async (_, write) => write());
    await restoreEntry(workspace, (await trashEntry(workspace, "old", "trash")).id, "restore");
    expect(look()).toEqual(before);
  },
);
