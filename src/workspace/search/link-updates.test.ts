import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { applyChange } from "../../model/change/text.ts";
import { afterMove, folderOf } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import { linksIn } from "../../model/page/links.ts";
import { openTestWorkspace } from "../testing/workspace.ts";
import type { Workspace } from "../workspace.ts";
import { targetOf } from "./targets.ts";

async function open(files: Record<string, string>): Promise<Workspace> {
  const { workspace } = openTestWorkspace(files);
  workspace.start();
  await workspace.tree.settled();
  return workspace;
}

/** The pages that a move would change, as they would then read. */
async function mended(workspace: Workspace, from: string, to: string): Promise<Record<string, string>> {
  const plan = await workspace.search.planLinkUpdates(from, to);
  return Object.fromEntries(
    plan
      .paths([])
      .flatMap(plan.of)
      .map(({ path, text = [] }) => [path, applyChange(workspace.documents.read(path).text, text)]),
  );
}

const TARGETS = { "d/a.md": "", "d/e/pic.png": "", "d/map.canvas": "", "twin.md": "", "x/y/other.md": "" };

test.each([
  ["d/a.md", "d/b.md", "[[a]] ![[A#H|x]] [[d/a]] [[a.md]] [[../d/a]]", "[[b]] ![[b#H|x]] [[d/b]] [[b.md]] [[../d/b]]"],
  ["d/a.md", "z/a.md", "[[a]] [[d/a]] [x](../d/a.md) [x](/d/a.md#h)", "[[a]] [[z/a]] [x](../z/a.md) [x](/z/a.md#h)"],
  ["d/a.md", "n/a (1)%.md", "[x](../d/a.md) [x](<../d/a.md>)", "[x](a%20%281%29%25.md) [x](<a (1)%25.md>)"],
  ["d/a.md", "n/c:计划.md", "[x]: ../d/a.md", "[x]: ./c:计划.md"],
  ["d/a.md", "d/twin.md", "[[a]] [[twin]]", "[[d/twin]] [[twin]]"],
  ["d/a.md", "other.md", "[[a]] [[other]]", "[[other]] [[x/y/other]]"],
  ["d/a.md", "d/b c.md", "onlythis://ROOT/d/a.md#L1-L2", "onlythis://ROOT/d/b%20c.md#L1-L2"],
  ["d/map.canvas", "d/atlas.canvas", "[[map]] [[map.canvas]]", "[[atlas]] [[atlas.canvas]]"],
  [
    "d",
    "q/r",
    '![[pic.png]] <img src="../d/e/pic.png"> [x](../d/e/)',
    '![[pic.png]] <img src="../q/r/e/pic.png"> [x](../q/r/e/)',
  ],
  ["n/s.md", "s.md", "[x](../d/a.md) [[a]] [x](gone.md) [x](#h)", "[x](d/a.md) [[a]] [x](gone.md) [x](#h)"],
  ["n", "m/n", "[x](./s.md) [x](../twin.md)", "[x](./s.md) [x](../../twin.md)"],
])("moving %s to %s mends %s", async (from, to, before, after) => {
  const workspace = await open(TARGETS);
  const named = (text: string) => text.replace("ROOT", workspace.access.roots()[0]?.name ?? "");
  mkdirSync(workspace.access.realOf("n"));
  writeFileSync(workspace.access.realOf("n/s.md"), named(before));
  workspace.tree.refresh("n");
  expect(await mended(workspace, from, to)).toEqual({ "n/s.md": named(after) });
});

test("a frame's background follows its picture", async () => {
  const frame = { id: "f", type: "group", x: 0, y: 0, width: 9, height: 9, background: "d/pic.png" };
  const workspace = await open({ "d/pic.png": "", "b.canvas": JSON.stringify({ nodes: [frame] }) });
  const plan = await workspace.search.planLinkUpdates("d", "e");
  expect(plan.paths([]).flatMap(plan.of)).toMatchObject([
    { path: "b.canvas", board: [{ id: "f", after: { background: "e/pic.png" } }] },
  ]);
});

test("links to a namesake, and links inside a vault that moves whole, stay as they are", async () => {
  const workspace = await open({
    "v/.obsidian/app.json": "{}",
    "v/n/s.md": "[[d/a]] [[a]] [x](../d/a.md)",
    "v/d/a.md": "",
    "d/a.md": "",
  });
  expect(await mended(workspace, "v", "w/v")).toEqual({});
  expect(await mended(workspace, "d/a.md", "d/b.md")).toEqual({});
});

test("after any move, every link leads to the file that it led to before", { tags: "slow" }, async () => {
  const place = fc
    .tuple(fc.constantFrom("", "p/", "p/q/", "r/"), fc.constantFrom("a", "b", "c d"))
    .map(([folder, name]) => `${folder}${name}.md`);
  const places = fc.uniqueArray(place, { minLength: 3, maxLength: 7 });
  await fc.assert(
    fc.asyncProperty(places, fc.boolean(), async ([free = "", ...paths], movesFolder) => {
      const linksFrom = (source: string) =>
        paths.flatMap((path) => {
          const up = "../".repeat(source.split("/").length - 1);
          return [`[[${documentName(path)}]]`, `[[${path}]]`, `[x](${encodeURI(up + path)})`];
        });
      const workspace = await open(Object.fromEntries(paths.map((path) => [path, linksFrom(path).join(" ")])));
      const { access, documents, tree } = workspace;
      const [first = ""] = paths;
      const [from, to] = movesFolder && folderOf(first) ? [folderOf(first), "m"] : [first, free];
      const moved = (path: string) => afterMove(path, from, to);
      const targets = (path: string) =>
        linksIn(documents.read(path).plain).map((link) => access.pathOf(targetOf(workspace, path, link) ?? "missing"));
      const expected = paths.map((path) => targets(path).map(moved));

      for (const [path, text] of Object.entries(await mended(workspace, from, to)))
        writeFileSync(access.realOf(path), text);
      mkdirSync(dirname(access.realOf(to)), { recursive: true });
      renameSync(access.realOf(from), access.realOf(to));
      for (const path of [from, to]) tree.refresh(path);
      expect(paths.map(moved).map(targets)).toEqual(expected);
    }),
    { seed: 8, numRuns: 25 },
  );
});

const frontMatter = (name) =>
  `a: '[[${name.replaceAll("'", "''")}]]'\nb:\n  - ${JSON.stringify(`[[${name}]]`)}\nc: |\n  '[[${name}]]'\n`;

test.each([
  ["Idea", "It's done"],
  ["It's done", 'The "end"'],
  ['The "end"', "Q, A"],
])("renaming %s to %s keeps front matter valid", async (from, to) => {
  const workspace = await open({ [`${from}.md`]: "", "s.md": `---\n${frontMatter(from)}---\n` });
  const { "s.md": text = "" } = await mended(workspace, `${from}.md`, `${to}.md`);
  expect(parse(text.slice(4, -4))).toEqual({ a: `[[${to}]]`, b: [`[[${to}]]`], c: `'[[${to}]]'\n` });
});

test("a name that would break unquoted front matter is refused", async () => {
  const workspace = await open({ "Idea.md": "", "s.md": "---\nup: [[Idea]]\n---\n" });
  expect(await mended(workspace, "Idea.md", "It's done.md")).toEqual({ "s.md": "---\nup: [[It's done]]\n---\n" });
  await expect(mended(workspace, "Idea.md", "@home.md")).rejects.toThrow("would need quotes");
});
