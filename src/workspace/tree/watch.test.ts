import { join } from "node:path";
import { expect, test } from "vitest";
import { type FolderListener, sharing } from "./watch.ts";

test("a folder under a recursive watch hears its own entries, and is told when it or that watch goes", () => {
  const started: FolderListener[] = [];
  const watch = sharing((_real, _recursive, listener) => {
    started.push(listener);
    return () => {};
  });
  const heard: string[] = [];
  const stopRoot = watch(join("/project"), true, () => {});
  watch(join("/project/a/b"), false, (event, name) => heard.push(`${event} ${name}`));
  watch(join("/project2"), false, () => heard.push("beside"));
  expect(started).toHaveLength(2);

  for (const name of ["a/b/x.md", "a/b/deeper/x.md", "a/bb/x.md", "a"]) started[0]("change", join(name));
  for (const name of ["a/bb", "a"]) started[0]("rename", join(name));
  stopRoot();
  expect(heard).toEqual(["change x.md", "rename null", "rename null"]);
});
