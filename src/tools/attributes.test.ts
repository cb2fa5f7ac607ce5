import { readdirSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { copyAttributes } from "../workspace/disk/attributes.ts";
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
  const [from, to] = [join(desk.projectRoot, "a.md"), join(desk.projectRoot, "new")];
  xattr.setAttributeSync(from, "user.tag", "red");
  writeFileSync(to, "", { mode: 0o400 });
  copyAttributes(from, to);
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
