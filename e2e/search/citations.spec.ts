import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import { boardOf, cite, pathsFound, writeAll } from "./searching.ts";

const PLAN = "\uFEFF# Plan\r\n\r\n## Risks\r\n\r\nFirst worry.\r\n\r\nThe walrus may leave.\r\n\r\nLast worry.\r\n";

test("P1, P4: a hit cites exactly its passage, after later edits and a restart", async ({ desk }) => {
  desk.write("docs/plan #1.md", PLAN);
  const { text } = await (await desk.mcp()).call("knowledge_query", { query: "Will the walruses leave?" });
  expect(text).toMatch(/Plan\W+Risks/);
  expect(text).toContain("The walrus may leave.");
  expect(text).not.toContain("partial");

  await desk.call("file_patch", { path: "docs/plan #1.md", edits: [{ old: "First worry.", new: "One.\n\nTwo." }] });
  await desk.stop();
  desk.write("docs/plan #1.md", desk.read("docs/plan #1.md").replace("# Plan", "# Plan\r\n\r\nPreface."));
  const read = await desk.call("link_read", { link: text });
  expect(read.text).toContain("The walrus may leave.");
  expect(read.text).not.toMatch(/worry|Two|Preface/);
});

test("P1: cards, edge labels and a drawing's text are cited, under their frames", async ({ desk }) => {
  const text = { type: "text", x: 10, y: 10, width: 80, height: 20, frameId: "f" };
  writeAll(desk, {
    "map.canvas": boardOf(
      [
        { id: "frame", type: "group", label: "Arctic", width: 500, height: 500 },
        { id: "a", text: "A walrus", x: 20, y: 20 },
        { id: "b", text: "A camel" },
      ],
      [{ id: "e", fromNode: "a", toNode: "b", label: "envies" }],
    ),
    "sketch.excalidraw": JSON.stringify({
      elements: [
        { id: "f", type: "frame", name: "Ocean", x: 0, y: 0, width: 200, height: 200 },
        { ...text, id: "t", text: "A narwhal", originalText: "A narwhal" },
        { ...text, id: "gone", text: "A dodo", originalText: "A dodo", isDeleted: true },
      ],
    }),
    "broken.canvas": '{"nodes": [walrus',
  });
  const card = await cite(desk, "walrus");
  expect(card.links).toEqual(["onlythis://project/map.canvas#a"]);
  expect(card.text).toContain("Arctic");
  expect((await desk.call("link_read", { link: card.text })).text).not.toContain("camel");
  const edge = await cite(desk, "envy");
  expect((await desk.call("link_read", { link: edge.text })).text).toContain("envies");
  const drawn = await cite(desk, "narwhal");
  expect(drawn.links).toEqual(["onlythis://project/sketch.excalidraw#t"]);
  expect(drawn.text).toContain("Ocean");
  expect((await cite(desk, "dodo")).links).toEqual([]);
});

test("the command line finds CJK and punctuation, with no daemon running", async ({ desk }) => {
  desk.write("a.md", "发布计划已定\n\nWritten in C++.\n\nRun foo-bar now.\n\nBut what of it\n");
  const cases = { 计划: "发布计划已定", "C++": "Written in C++.", "foo-bar": "Run foo-bar", "what?": "But what of it" };
  for (const [query, found] of Object.entries(cases)) {
    expect(await desk.cli("search", query)).toMatchObject({ code: 0, stdout: expect.stringContaining(found) });
  }
  expect(await desk.cli("search", '"*(')).toMatchObject({ code: 0, stdout: expect.stringContaining("no letters") });
});

test("a path keeps to a folder, and an allowed root is searched until it is removed", async ({ desk }) => {
  const vault = join(desk.folder, "vault");
  writeAll(desk, { "notes/a.md": "walrus", "notes-old/b.md": "walrus", [join(vault, "c.md")]: "walrus" });
  expect((await cite(desk, "walrus", { path: "notes/" })).links).toEqual([expect.stringContaining("/notes/a.md")]);
  await desk.request("roots.allow", { folder: vault, writable: false });
  await expect
    .poll(async () => (await cite(desk, "walrus", { path: vault })).links)
    .toEqual([expect.stringContaining("onlythis://vault/c.md")]);
  await desk.request("roots.remove", { folder: vault });
  expect(await pathsFound(desk, "walrus")).toEqual(["notes-old/b.md", "notes/a.md"]);
});

test("A2: hidden, ignored, key and linked-in files are not searched", async ({ desk, page }) => {
  const outside = desk.write(join(desk.folder, "outside/secret.md"), "walrus outside");
  writeAll(desk, {
    ".gitignore": "build/\n",
    "open.md": "walrus open",
    ".private/diary.md": "walrus hidden",
    "build/out.md": "walrus ignored",
    "node_modules/x/README.md": "walrus vendored",
    ".env.md": "walrus key",
  });
  mkdirSync(join(desk.project, "links"));
  symlinkSync(outside, join(desk.project, "links/file.md"));
  symlinkSync(join(desk.folder, "outside"), join(desk.project, "links/folder"));
  symlinkSync(join(desk.project, ".private/diary.md"), join(desk.project, "links/diary.md"));
  expect(await pathsFound(desk, "walrus")).toEqual(["open.md"]);

  await desk.open(page, ".private/diary.md");
  await expect.poll(() => pathsFound(desk, "walrus")).toEqual([".private/diary.md", "open.md"]);
  const forAgent = await cite(desk, "hidden walrus", { limit: 1 });
  expect(forAgent.links).toEqual([expect.stringContaining("/open.md")]);
  expect(forAgent.text).not.toContain("diary");
});

test("P8: nothing outside a fence shows in an answer or changes it", async ({ desk }) => {
  const page = "# Secret heading\n\nSecret start. A walrus swims. A seal naps. Secret end.\n\nA seal dives.\n";
  const cards = [
    { id: "frame", type: "group", label: "Secret frame", width: 500, height: 500 },
    { id: "in", text: "A walrus card", x: 20, y: 20 },
    { id: "out", text: "A secret walrus" },
  ];
  writeAll(desk, {
    "a.md": page,
    "b.canvas": boardOf(cards, [{ id: "e", fromNode: "in", toNode: "out", label: "secret walrus edge" }]),
  });
  const fence = ["a.md#L3C15-L3C43", "a.md#L5", "b.canvas#in"].map((link) => `onlythis://project/${link}`);
  expect((await desk.cli("fence", ...fence)).code).toBe(0);

  const before = await cite(desk, "walrus seal");
  expect(before.links).toHaveLength(3);
  expect(before.text).not.toMatch(/secret/i);
  expect((await desk.call("link_read", { link: before.text })).text).toContain("A walrus swims. A seal naps.");
  for (const query of ["secret", "secr", '"start a walrus"']) expect((await cite(desk, query)).links).toEqual([]);

  for (const common of ["walrus", "seal"]) {
    desk.write("other.md", `${common}\n\n`.repeat(50));
    await expect.poll(() => pathsFound(desk, common)).toContain("other.md");
    expect((await cite(desk, "walrus seal")).text).toBe(before.text);
  }
});
