import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import type { Conversation } from "../../model/receipt.ts";
import { openTestWorkspace } from "../testing/workspace.ts";
import { withSources } from "./card-sources.ts";

const caller = (kind: Conversation["kind"]): Conversation => ({ id: kind, kind, client: kind, startedAt: 0 });

test("A3 the drawer's agent grants nothing, and cannot tell whether a file outside the roots exists", async () => {
  const { workspace, folder } = openTestWorkspace({});
  const [present = "", absent = ""] = ["present.pdf", "absent.pdf"].map((name) => join(folder, name));
  writeFileSync(present, "private");
  const prepare = (file: string, kind: Conversation["kind"]) =>
    withSources(
      workspace,
      { board: "board.canvas", ops: [{ op: "add", file }], conversation: caller(kind) },
      (ops) => ops,
    );

  for (const file of [present, absent]) expect(await prepare(file, "drawer")).toEqual([{ op: "add", file }]);
  expect(() => workspace.media.fileToServe(present)).toThrow(/outside/);
  await prepare(present, "mcp");
  expect(workspace.media.fileToServe(present).size).toBe(7);
});

test("A3 nor does it grant the target of a link that takes its file's place while the board is written", async () => {
  const { workspace, folder, projectRoot } = openTestWorkspace({ "a.pdf": "" });
  const [inside, outside] = [join(projectRoot, "a.pdf"), join(folder, "private.pdf")];
  writeFileSync(outside, "private");
  const ops = [{ op: "add" as const, file: "a.pdf" }];
  await withSources(workspace, { board: "board.canvas", ops, conversation: caller("drawer") }, () => {
    rmSync(inside);
    symlinkSync(outside, inside);
  });
  expect(workspace.media.isGranted(outside)).toBe(false);
});

test("an agent in another checkout gets its own file before the project's", async () => {
  const { workspace, projectRoot } = openTestWorkspace({ "a.txt": "", "b.txt": "", "checkout/a.txt": "" });
  const ops = ["a.txt", "b.txt"].map((file) => ({ op: "add" as const, file }));
  const conversation = { ...caller("mcp"), folder: join(projectRoot, "checkout") };
  const prepared = await withSources(workspace, { board: "board.canvas", ops, conversation }, (ready) => ready);
  expect(prepared).toMatchObject([{ file: "checkout/a.txt" }, { file: "b.txt" }]);
});

test.each([
  ["image.png", "image.png"],
  ["../../.hidden.png", "hidden.png"],
  ["a (1) #2?.png", "a (1) #2-.png"],
  [`${"计".repeat(120)}.png`, `${"计".repeat(66)}.png`],
  ["", "attachment"],
])("an attachment named %j is saved as %j, and its page's reference leads back to it", async (given, saved) => {
  const { workspace } = openTestWorkspace({ "notes/page.md": "" });
  const { path, reference } = await workspace.media.saveAttachment("notes/page.md", Readable.from(["bytes"]), given);
  expect(path).toBe(`attachments/${saved}`);
  expect(readFileSync(workspace.media.target("notes/page.md", reference, "url"), "utf8")).toBe("bytes");
});

test("an upload that breaks off leaves no file", async () => {
  const { workspace } = openTestWorkspace({});
  const broken = new Readable({ read: () => broken.destroy(new Error("The tab closed.")) });
  await expect(workspace.media.saveAttachment("page.md", broken, "a.png")).rejects.toMatchObject({
    code: "SAVE_FAILED",
  });
  expect(() => workspace.media.fileToServe("attachments/a.png")).toThrow(/no file/);
});

test("a wikilink names each file in the shortest way that leads to it, in its vault or out of it", async () => {
  const files = ["a/one.md", "a/two.md", "b/two.md", "v/.obsidian/app.json", "v/in/one.md", "../other/far.md", "C#.md"];
  const { workspace, folder } = openTestWorkspace(Object.fromEntries([...files, "a/p.png"].map((path) => [path, ""])));
  const far = `${workspace.access.allow(join(folder, "other"), true).folder}/far.md`;
  workspace.start();
  await expect.poll(() => workspace.tree.find("").length).toBe(7);
  const names = (from: string, ...paths: string[]) => paths.map((path) => workspace.media.wikilinkName(from, path));
  expect(names("a/one.md", "b/two.md", "a/p.png", far, "C#.md")).toEqual([
    "b/two",
    "p.png",
    "../../other/far",
    undefined,
  ]);
  expect(names("v/page.md", "v/in/one.md", "a/one.md")).toEqual(["one", "../a/one"]);
  expect(names(far, "a/one.md")).toEqual(["../project/a/one"]);
});
