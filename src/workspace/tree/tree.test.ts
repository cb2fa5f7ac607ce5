import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestWorkspace } from "../testing/workspace.ts";
import type { ScanOptions } from "./scanner.ts";
import { Tree } from "./tree.ts";
import { type WatchFolder, watchFolder } from "./watch.ts";

/** A tree of its own on a workspace that has not been started, with the real disk and the real watcher. */
async function open(files: Record<string, string>, options?: Partial<ScanOptions>) {
  const { workspace } = openTestWorkspace(files);
  const notice = vi.spyOn(workspace.documents.survey, "check");
  const survey = vi.spyOn(workspace.documents.survey, "checkAll");
  const tree = new Tree(workspace, options);
  onTestFinished(() => tree.close());
  tree.start();
  await tree.settled();
  const real = (path: string) => workspace.access.realOf(path);
  const write = (path: string, text = "") => {
    mkdirSync(dirname(real(path)), { recursive: true });
    writeFileSync(real(path), text);
  };
  return {
    workspace,
    tree,
    survey,
    real,
    write,
    move: (from: string, to: string) => renameSync(real(from), real(to)),
    remove: (path: string) => rmSync(real(path), { recursive: true }),
    saveByRename(path: string, text: string) {
      write(`${path}~`, text);
      renameSync(real(`${path}~`), real(path));
    },
    files: () => [...tree.files()].sort(),
    notices: () => workspace.info().notices.map(({ id }) => id),
    /** Does something, and expects `documents` to hear of exactly these paths in one call. */
    async hears(paths: string[], act: () => void) {
      await tree.settled();
      // A second look at a fresh file could come upon the change before the watcher tells of it.
      await workspace.documents.survey.finished();
      notice.mockClear();
      act();
      await expect.poll(() => notice.mock.calls.map(([heard]) => heard.toSorted())).toContainEqual(paths);
    },
  };
}

const noWatchesLeft: WatchFolder = () => {
  throw Object.assign(new Error("System limit for number of file watchers reached"), { code: "ENOSPC" });
};

test("A2: it lists folders first, in natural order, without what is hidden, ignored or a key", async () => {
  const names = ["b10.md", "b2.md", "A.png", "z/c.canvas", ".x/d.md", "out/e.md", "node_modules/f.md", "id_rsa"];
  const { tree, survey, files } = await open({
    ".gitignore": "out/",
    ...Object.fromEntries(names.map((name) => [name, ""])),
  });
  expect(tree.list("").map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    "z folder",
    "A.png picture",
    "b2.md page",
    "b10.md page",
  ]);
  expect(tree.list("out")).toEqual([]);
  expect(files()).toEqual(["A.png", "b10.md", "b2.md", "z/c.canvas"]);
  expect(survey.mock.calls.map(([paths]) => paths.toSorted())).toEqual([files()]);
});

test("A2: a symlink shows only if it leads to a listed file, and is never followed", async () => {
  const { tree, real, files } = await open({ "a.md": "", ".hidden.md": "", "d/b.md": "" });
  const links = { "ok.md": "a.md", "h.md": ".hidden.md", "out.md": process.execPath, loop: ".", "gone.md": "nothing" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, real(name));
  await expect.poll(() => tree.list("").map(({ name }) => name)).toEqual(["d", "a.md", "ok.md"]);
  expect(files()).toEqual(["a.md", "d/b.md"]);
});

test("names are found in any case and composition, with or without a page's ending, as files come and go", async () => {
  const { tree, write, remove } = await open({ "x/y/Café.md": "", "x/café.canvas": "", "map.canvas": "", "p.png": "" });
  expect(tree.byName("café".normalize("NFD"))).toEqual(["x/y/Café.md"]);
  expect(["café.canvas", "map", "map.md", "P.PNG", "p"].map((name) => tree.byName(name))).toEqual([
    ["x/café.canvas"],
    ["map.canvas"],
    [],
    ["p.png"],
    [],
  ]);
  write("z/café.md");
  await expect.poll(() => tree.byName("café.md")).toEqual(["z/café.md", "x/y/Café.md"]);
  remove("x");
  await expect.poll(() => tree.byName("café")).toEqual(["z/café.md"]);
});

test("W7: it hears saves in place, and one save by rename after another", async () => {
  const { hears, write, saveByRename } = await open({ "d/a.md": "" });
  for (const save of [write, saveByRename, saveByRename, write]) await hears(["d/a.md"], () => save("d/a.md", "new"));
});

test("W7: it hears files made straight after their folders, and in a folder that was replaced", async () => {
  const { hears, write, remove, files } = await open({});
  await hears(["p/q/r/a.md"], () => write("p/q/r/a.md"));
  await hears(["p/q/b.md", "p/q/r/a.md"], () => {
    remove("p");
    write("p/q/b.md");
  });
  await hears(["p/q/b.md"], () => write("p/q/b.md", "again"));
  expect(files()).toEqual(["p/q/b.md"]);
});

test("W7: a rename's halves come together, for a file or a folder, and the folder is still watched", async () => {
  const { workspace, hears, move, write, remove } = await open({ "d/e/a.md": "", "d/x.ts": "", "b.md": "" });
  const changed: string[] = [];
  workspace.events.on("tree.changed", ({ folders }) => changed.push(...folders));
  await hears(["b.md", "d/c.md"], () => move("b.md", "d/c.md"));
  expect(new Set(changed)).toEqual(new Set(["", "d"]));
  await hears(["d/c.md", "d/e/a.md", "d/x.ts", "f/c.md", "f/e/a.md", "f/x.ts"], () => move("d", "f"));
  await hears(["f/e/a.md"], () => write("f/e/a.md", "new"));
  await hears(["f/c.md", "f/e/a.md", "f/x.ts"], () => remove("f"));
});

test("W7: a burst such as a branch switch is one call", async () => {
  const paths = Array.from({ length: 300 }, (_, index) => `d${index % 7}/${index}.md`).sort();
  const { hears, write } = await open(Object.fromEntries(paths.slice(100).map((path) => [path, ""])));
  await hears(paths, () => {
    for (const path of paths) write(path, "switched");
  });
});

test("W7: a flood that overflows the system's queue loses nothing", async () => {
  const { write, files } = await open({ "busy/a.md": "", "busy/b.md": "", "calm/c.md": "" });
  for (let round = 0; round < 20_000; round++) write(round % 2 ? "busy/a.md" : "busy/b.md");
  write("calm/late.md");
  await expect.poll(files).toContain("calm/late.md");
});

test("A2: a changed .gitignore takes effect, as does one that comes with its folder", async () => {
  const { write, move, files } = await open({
    "d/a.md": "",
    "d/b.md": "",
    ".new/.gitignore": "x.md",
    ".new/x.md": "",
    ".new/y.md": "",
  });
  write("d/.gitignore", "a.md");
  await expect.poll(files).toEqual(["d/b.md"]);
  write("d/.gitignore", "b.md");
  move(".new", "new");
  await expect.poll(files).toEqual(["d/a.md", "new/y.md"]);
});

test("A2: a hidden page joins the tree when it is opened, and open files of any kind are watched", async () => {
  const { workspace, hears, saveByRename, files } = await open({ ".x/y/a.md": "", ".x/y/b.md": "", ".z/run.sh": "" });
  for (const path of [".x/y/a.md", ".z/run.sh"]) {
    workspace.documents.open(path);
    for (const text of ["one", "two"]) await hears([path], () => saveByRename(path, text));
  }
  expect(files()).toEqual([".x/y/a.md"]);
});

test("a watched file is followed before its folder exists, and after that is replaced", async () => {
  const { tree, real, write, remove } = await open({});
  const listener = vi.fn();
  onTestFinished(tree.watchFile(real(".x/y/a.png"), listener));
  const make = () => write(".x/y/a.png", "picture");
  for (const act of [make, make, () => remove(".x"), make, make]) {
    listener.mockClear();
    act();
    await expect.poll(() => listener.mock.calls.length).toBeGreaterThan(0);
  }
});

test("with no watches left it says so, lists from the disk and keeps up with what is open", async () => {
  const { workspace, tree, write, notices } = await open({ "d/a.md": "old" }, { watch: noWatchesLeft });
  expect(notices()).toEqual(["out-of-watches"]);
  write("d/b.md");
  expect(tree.list("d").map(({ name }) => name)).toEqual(["a.md", "b.md"]);
  workspace.documents.open("d/a.md");
  workspace.documents.read("d/a.md");
  const changed = vi.fn();
  workspace.events.on("document.changed", changed);
  write("d/a.md", "newer");
  await expect.poll(() => changed.mock.calls.length).toBe(1);
});

test("ignored folders take no watches, and a system that watches whole roots needs only one", async () => {
  const project = { ".gitignore": "out/", "out/a/b.md": "", "d/e/a.md": "" };
  const watch = vi.fn(watchFolder);
  await open(project, { watch, recursive: false });
  expect(watch).toHaveBeenCalledTimes(3);
  watch.mockClear();
  const { hears, write } = await open(project, { watch, recursive: true });
  expect(watch).toHaveBeenCalledTimes(1);
  await hears(["d/e/a.md"], () => {
    write("out/a/b.md", "new");
    write("d/e/a.md", "new");
  });
});

test("saves open and close no watch, and under a watch of the whole root neither do open or shown files", async () => {
  for (const recursive of [false, true]) {
    // Node's imitation of a recursive watch on Linux loses a file that is saved by rename.
    const watch = vi.fn<WatchFolder>((real, isWhole, listener) =>
      isWhole
        ? watchFolder(`${real}/d`, false, (event, name) => listener(event, `d/${name}`))
        : watchFolder(real, false, listener),
    );
    const { workspace, tree, real, hears, saveByRename } = await open(
      { "d/a.md": "", "d/p.png": "" },
      { watch, recursive },
    );
    const shown = vi.fn();
    watch.mockClear();
    workspace.documents.open("d/a.md");
    tree.watchFile(real("d/p.png"), shown);
    for (const text of ["one", "two"]) await hears(["d/a.md"], () => saveByRename("d/a.md", text));
    expect(shown).not.toHaveBeenCalled();
    saveByRename("d/p.png", "new");
    await expect.poll(() => shown.mock.calls.length).toBeGreaterThan(0);
    expect(watch).toHaveBeenCalledTimes(recursive ? 0 : 2);
  }
});

test("a huge folder that we move ourselves is taken in piece by piece, and a small one at once", async () => {
  const paths = [...Array.from({ length: 1100 }, (_, index) => `huge/${index}.md`), "small/a.md"];
  const { tree, move, files } = await open(Object.fromEntries(paths.map((path) => [path, ""])), {
    watch: () => () => {},
  });
  for (const from of ["small", "huge"]) {
    move(from, `${from}2`);
    for (const path of [from, `${from}2`]) tree.refresh(path);
  }
  expect([tree.has("small2/a.md"), tree.has("small/a.md")]).toEqual([true, false]);
  expect(files().filter((path) => path.startsWith("huge2/")).length).toBeLessThan(1100);
  await tree.settled();
  expect(files()).toEqual(paths.map((path) => path.replace("/", "2/")).sort());
});

test("past the limit it says so and holds no more, while a folder still lists whole", async () => {
  const atLimit = await open({ "a.md": "", "b.md": "", "c.png": "", "d/e.png": "" }, { documentLimit: 2 });
  expect([atLimit.files().length, atLimit.notices()]).toEqual([4, []]);
  const { tree, files, notices } = await open({ "a.md": "", "b.md": "", "c.md": "" }, { documentLimit: 2 });
  expect([files().length, tree.list("").length, notices()]).toEqual([2, 3, ["too-many-documents"]]);
});
