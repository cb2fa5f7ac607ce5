import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { typedPath } from "../model/document.ts";
import { createEntry, moveEntry, restoreEntry, trashEntry } from "./entries.ts";
import { openTestWorkspace } from "./testing/workspace.ts";

test.each([
  ["Why?", "“?”"],
  ["Plan: 2027", "“:”"],
  ["a|b/page", "“|”"],
  ["etc./page", "ends in a dot"],
  ["AUX", "device"],
  ["com1.draft", "device"],
])("on Windows the name %s is refused with its cause", async (name, cause) => {
  const { workspace, projectRoot } = openTestWorkspace({ "a.md": "" });
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  expect(() => createEntry(workspace, name, "page", "1")).toThrow(cause);
  await expect(moveEntry(workspace, "a.md", `${name}.md`, "2")).rejects.toThrow(cause);
  expect(workspace.access.locate("console/v1.2 (aux).md", { agent: false, write: true })).toBeDefined();
  platform.mockRestore();
  expect(readdirSync(projectRoot).filter((each) => !each.startsWith("."))).toEqual(["a.md"]);
});

test.each([
  [String.raw`"C:\Users\me\My notes\a.md"`, "C:/Users/me/My notes/a.md"],
  [String.raw` docs\a.md `, "docs/a.md"],
  [String.raw`/srv/odd\name.md`, String.raw`/srv/odd\name.md`],
])("the typed path %s is %s", (typed, path) => expect(typedPath(typed)).toBe(path));

test("the person makes no twin of a look-alike, but can give a file the plain name", async () => {
  const { workspace } = openTestWorkspace({ "9\u202fAM.md": "", "to\u00a0do/a.md": "", "b.md": "" });
  expect(() => createEntry(workspace, "9 AM", "page", "1")).toThrow(String.raw`"9\u202fAM.md"`);
  expect(() => createEntry(workspace, "to do", "folder", "2")).toThrow(/looks like/);
  await expect(moveEntry(workspace, "b.md", "to do/b.md", "3")).rejects.toThrow(/looks like/);
  expect(await moveEntry(workspace, "9\u202fAM.md", "9 AM.md", "4")).toMatchObject({ path: "9 AM.md" });
});

test.each([
  ["a.md", "a.md", "a (restored).md", "a (restored 2).md"],
  ["a.excalidraw.md", "a.excalidraw.md", "a (restored).excalidraw.md", "a (restored 2).excalidraw.md"],
  ["a.test.ts", "a.test.ts", "a.test (restored).ts", "a.test (restored 2).ts"],
  ["v1.2", "v1.2/a.md", "v1.2 (restored)/a.md", "v1.2 (restored 2)/a.md"],
])("%s is restored beside what has taken its name", async (entry, file, ...restored) => {
  const { workspace, projectRoot, write } = openTestWorkspace({});
  const trashed = ["first", "second"].map((text) => {
    write(file, text);
    return trashEntry(workspace, entry, text);
  });
  write(file, "third");
  for (const { id } of await Promise.all(trashed)) await restoreEntry(workspace, id, id);
  const texts = [...restored, file].map((path) => readFileSync(join(projectRoot, path), "utf8"));
  expect(texts).toEqual(["first", "second", "third"]);
});
