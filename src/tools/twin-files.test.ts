import { execSync } from "node:child_process";
import fs, { appendFileSync, copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { unlessRefused } from "../model/errors.ts";
import { describeChange } from "../model/receipt.ts";
import { openTestDesk } from "./testing/desk.ts";

const TEMPLATE = "# Notes\n\nNothing yet.\n";
const CLIENTS = ["a", "b", "c", "d", "e"].map((name) => `clients/${name}/notes.md`);
/** File times move in ticks, and the disk can prove nothing about a file that is younger than one. */
const tick = () => sleep(15);

/** With `isWatched`, a survey also tells that nothing else has moved, as the tree's does. */
async function openTwins(paths, isWatched = false) {
  const desk = openTestDesk(Object.fromEntries(paths.map((path) => [path, TEMPLATE])));
  const pages = () =>
    readdirSync(desk.projectRoot, { recursive: true })
      .filter((path) => /^[^.].*\.md$/.test(path))
      .sort();
  async function survey() {
    await tick();
    if (isWatched) desk.workspace.documents.survey.hear(Date.now());
    desk.workspace.documents.survey.checkAll(pages());
    await desk.workspace.documents.survey.finished();
  }
  await survey();
  const env = { PATH: process.env.PATH, HOME: desk.folder, GIT_CONFIG_NOSYSTEM: "1" };
  return Object.assign(desk, {
    survey,
    shell: (command) => execSync(command, { cwd: desk.projectRoot, env, stdio: "pipe" }),
    idAt: (path) => desk.workspace.log.heads.at(path).id,
    /** Undefined once it is deleted. */
    pathOf(id) {
      const { path, version } = desk.workspace.log.heads.byId(id);
      return version ? path : undefined;
    },
    leadsTo: (link) =>
      unlessRefused(() => desk.workspace.locator.locate(desk.workspace.locator.pointerOf(link)))?.pointer.path,
  });
}

const GIT =
  "git init -qb main && git config user.name test && git config user.email test@example.com && git add . && git commit -qm one";

const CASES = [
  ["a rename", "mv a.md c.md", "c.md", "b.md"],
  ["a rename with an edit", "mv a.md c.md && echo more >> c.md", "c.md", "b.md"],
  ["a swap", "mv a.md t && mv b.md a.md && mv t b.md", "b.md", "a.md"],
  ["a chain", "mv b.md c.md && mv a.md b.md", "b.md", "c.md"],
  ["a rename onto a twin", "mv a.md b.md", "b.md", undefined],
  ["a rename, then a twin under the old name", "mv a.md c.md && cp b.md a.md", "c.md", "b.md"],
  ["a copy, then a removal", "cp a.md c.md && rm a.md", undefined, "b.md"],
  ["a removal, then a twin that may get its inode", "rm a.md && cp -p b.md c.md", undefined, "b.md"],
  ["a hard link", "ln a.md c.md", "a.md", "b.md"],
  ["a save by rename", "cp a.md t && echo more >> t && mv t a.md", "a.md", "b.md"],
  ["a save that keeps a backup", "sed -i.old.md s/yet/now/ a.md", "a.md", "b.md"],
  ["git mv", `${GIT} && git mv a.md c.md`, "c.md", "b.md"],
];

test.each(CASES)("P9: twin files after %s, whichever is looked at first", async (_, command, a, b) => {
  for (const [first, isWatched] of ["a.md", "b.md", "c.md"].flatMap((path) => [[path], [path, true]])) {
    const desk = await openTwins(["a.md", "b.md"], isWatched);
    const ids = ["a.md", "b.md"].map(desk.idAt);
    desk.shell(command);
    desk.workspace.documents.find(first);
    await desk.survey();
    expect(ids.map(desk.pathOf)).toEqual([a, b]);
  }
});

test("P9: a folder that has moved and come back is followed before the watcher tells", async () => {
  const desk = await openTwins(CLIENTS, true);
  const id = desk.idAt(CLIENTS[2]);
  desk.shell("mv clients customers");
  await tick();
  const moved = CLIENTS.map((path) => path.replace("clients", "customers"));
  desk.workspace.documents.survey.check([...CLIENTS, ...moved], Date.now());
  await desk.workspace.documents.survey.finished();
  expect(desk.pathOf(id)).toBe(moved[2]);
  desk.shell("mv customers clients");
  desk.workspace.documents.find(moved[2]);
  expect(desk.pathOf(id)).toBe(CLIENTS[2]);
});

test("the search for a deleted file looks at no file of another name in a folder that has not changed", async () => {
  const desk = await openTwins([...CLIENTS, "old/plan.md", "old/list.md"], true);
  const id = desk.idAt("old/plan.md");
  rmSync(join(desk.projectRoot, "old/plan.md"));
  const lstat = vi.spyOn(fs, "lstatSync");
  onTestFinished(() => {
    lstat.mockRestore();
    syncBuiltinESMExports();
  });
  syncBuiltinESMExports();
  desk.workspace.documents.find("old/plan.md");
  expect(desk.pathOf(id)).toBeUndefined();
  const names = lstat.mock.calls.map(([path]) => basename(path));
  expect(names).toContain("list.md");
  expect(names).not.toContain("notes.md");
});

test("P9: git writes a renamed file anew on checkout, so that is a deletion and a creation", async () => {
  const desk = await openTwins(["a.md"]);
  desk.shell(`${GIT} && git checkout -qb other && git mv a.md c.md && git commit -qm two`);
  await desk.survey();
  await sleep(310);
  desk.shell("git checkout -q main");
  await desk.survey();
  const [{ changes }] = desk.workspace.log.receipts.list({ author: "outside" });
  expect(changes.map((change) => `${change.path} ${describeChange(change)}`).sort()).toEqual([
    "a.md created, +3 −0 lines",
    "c.md deleted",
  ]);
});

test.each([
  ["as it is", () => {}],
  ["after a save of ours", (desk) => desk.type(CLIENTS[2], "yet", "now")],
  ["after an editor's save by rename", (desk) => desk.shell(`sed -i s/yet/now/ ${CLIENTS[2]}`) && desk.survey()],
  ["as version 1 stored it", (desk) => desk.workspace.db.run("UPDATE documents SET birth = NULL")],
])("P9: the fence and links follow a folder of twins that moved while the daemon was down, %s", async (_, before) => {
  const desk = await openTwins(CLIENTS);
  await before(desk);
  desk.workspace.fence.set([{ kind: "whole", path: CLIENTS[2] }]);
  await tick();
  await desk.restart(() => desk.shell("mv clients customers && echo more >> customers/c/notes.md"));
  const moved = CLIENTS.map((path) => path.replace("clients", "customers"));
  const codes = [];
  for (const path of moved) codes.push((await desk.call("file_read", { path })).code);
  expect(codes).toEqual(moved.map((path) => (path === moved[2] ? undefined : "OUTSIDE_FENCE")));
  expect(CLIENTS.map((path) => desk.leadsTo(`onlythis://project/${path}`))).toEqual(moved);
});

test("P9: when a new file takes the old name, the fence, an undo and a link with a version go with the old file", async () => {
  const desk = await openTwins(["a.md"]);
  const receipt = desk.type("a.md", "yet", "now");
  const link = desk.link(desk.passage("a.md", "now"));
  desk.workspace.fence.set([{ kind: "whole", path: "a.md" }]);
  desk.shell("mv a.md b.md && echo Nothing now. > a.md");
  expect((await desk.call("file_read", { path: "a.md" })).code).toBe("OUTSIDE_FENCE");
  expect(desk.leadsTo(link)).toBe("b.md");
  desk.undo(receipt);
  expect([desk.read("a.md"), desk.read("b.md")]).toEqual(["Nothing now.\n", TEMPLATE]);
});

test("P9: a link does not lead to a twin that has just replaced its file at the new name", async () => {
  const desk = await openTwins(["a.md", "b.md"]);
  desk.shell("mv a.md c.md");
  await desk.survey();
  desk.shell("mv b.md c.md");
  expect(["a.md", "b.md"].map((path) => desk.leadsTo(`onlythis://project/${path}`))).toEqual([undefined, "c.md"]);
});

test("P9: undoing a move never moves a file that has since taken that name", async () => {
  const desk = await openTwins(["a.md", "b.md"]);
  desk.shell("mv a.md c.md");
  await desk.survey();
  const receipt = desk.workspace.log.receipts.lastId();
  await sleep(310);
  desk.shell("mv c.md d.md && mv b.md c.md");
  expect(() => desk.undo(receipt)).toThrow("no longer there");
});

const number = fc.nat(1000);
const VERBS = [
  "move",
  "moveEdit",
  "folder",
  "swap",
  "onto",
  "remove",
  "copy",
  "edit",
  "type",
  "look",
  "survey",
  "restart",
];

test(
  "P9: no link, fence or undo lands on a twin, and a file that was moved is followed",
  { tags: "slow" },
  async () => {
    const count = { moved: 0, followed: 0 };
    const script = fc.array(fc.tuple(fc.constantFrom(...VERBS), number, number), { minLength: 6, maxLength: 12 });
    const property = fc.asyncProperty(script, fc.boolean(), async (steps, isWatched) => {
      const desk = await openTwins(CLIENTS, isWatched);
      const real = (path) => join(desk.projectRoot, path);
      // The model: each file knows where it is. All get the same edit, so they stay twins.
      const originals = CLIENTS.map((path) => ({ path, first: path, receipt: desk.type(path, "yet", "now") }));
      const files = [...originals];
      const fenced = originals[steps[0][1] % originals.length];
      desk.workspace.fence.set([{ kind: "whole", path: fenced.path }]);
      await tick();
      let names = 0;
      const reused = new Set();
      const newName = () => {
        mkdirSync(real(`new/${++names}`), { recursive: true });
        return `new/${names}/notes.md`;
      };
      const move = (from, to) => {
        renameSync(real(from), real(to));
        reused.add(to);
        for (const file of files)
          if (file.path === to) file.path = undefined;
          else if (`${file.path}/`.startsWith(`${from}/`)) file.path = to + file.path.slice(from.length);
      };
      for (const [verb, one, two] of steps) {
        const live = files.filter(({ path }) => path);
        if (live.length < 2) break;
        const [file] = live.splice(one % live.length, 1);
        const [{ path }, other] = [file, live[two % live.length]];
        if (verb === "move" || verb === "moveEdit") move(path, newName());
        if (verb === "edit" || verb === "moveEdit") appendFileSync(real(file.path), "\nMore.\n");
        if (verb === "folder") move(two % 2 ? dirname(path) : path.split("/")[0], `folder${++names}`);
        // A file that was never seen and takes a known one's place is how editors save, so these copies are seen first.
        if (["onto", "swap"].includes(verb) && !(file.first && other.first)) await desk.survey();
        if (verb === "onto") move(path, other.path);
        if (verb === "swap")
          for (const [from, to] of [
            [path, "spare"],
            [other.path, path],
            ["spare", other.path],
          ])
            move(from, to);
        if (verb === "remove") {
          rmSync(real(path));
          file.path = undefined;
        }
        if (verb === "copy") copyFileSync(real(path), real(files[files.push({ path: newName() }) - 1].path));
        if (verb === "type") {
          desk.type(path, "# Notes", "# Notes!");
          await tick();
        }
        if (verb === "look") desk.workspace.documents.find(path);
        if (verb === "survey") await desk.survey();
        if (verb === "restart") await desk.restart();
      }

      const live = files.filter(({ path }) => path);
      for (const file of live)
        if (file !== fenced) expect((await desk.call("file_read", { path: file.path })).code).toBe("OUTSIDE_FENCE");
      for (const file of originals) {
        // A link with no version is only a name, and means the file that has it now.
        const meant = existsSync(real(file.first)) ? file.first : file.path;
        const linked = desk.leadsTo(`onlythis://project/${file.first}`);
        expect([meant, undefined]).toContain(linked);
        const others = () => live.filter((each) => each !== file).map(({ path }) => desk.read(path));
        const before = others();
        const isUndone = unlessRefused(() => desk.undo(file.receipt))?.undone;
        expect(others()).toEqual(before);
        if (!file.path || file.path === file.first) continue;
        const isOpen = file !== fenced || !(await desk.call("file_read", { path: file.path })).code;
        count.moved++;
        // If several files have had a name, a link that is only that name rightly leads nowhere.
        if ((linked === meant || reused.has(file.first)) && isUndone && desk.read(file.path).includes("yet") && isOpen)
          count.followed++;
      }
    });
    await fc.assert(property, { seed: 14, numRuns: 40, endOnFailure: true });
    expect(count.moved).toBeGreaterThan(80);
    expect(count.followed / count.moved).toBeGreaterThanOrEqual(0.95);
  },
  60_000,
);
