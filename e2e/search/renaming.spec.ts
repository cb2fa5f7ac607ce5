import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Desk, expect, test } from "../harness/index.ts";
import { boardOf, writeAll } from "./searching.ts";

const move = (desk: Desk, from: string, to: string) => desk.request("file.move", { from, to, callId: randomUUID() });

test("W3, W8: a rename mends pages and cards, and one undo takes it all back", async ({ desk }) => {
  const files = {
    "docs/plan.md": "![](../img/a.png) [[home]]",
    "img/a.png": "",
    "home.md": "\uFEFF# Home\r\n\r\n[[plan#Risks|risks]] [p](docs/plan.md#top) `[[plan]]`\r\n",
    "map.canvas": boardOf([
      { id: "a", type: "file", file: "docs/plan.md", subpath: "#Risks" },
      { id: "b", text: "See [[plan]]" },
    ]),
  };
  writeAll(desk, files);
  await move(desk, "docs/plan.md", "old/2026/road map.md");
  expect(desk.read("home.md")).toBe(
    "\uFEFF# Home\r\n\r\n[[road map#Risks|risks]] [p](old/2026/road%20map.md#top) `[[plan]]`\r\n",
  );
  expect(desk.read("old/2026/road map.md")).toBe("![](../../img/a.png) [[home]]");
  expect(desk.read("map.canvas")).toBe(
    files["map.canvas"].replace("docs/plan.md", "old/2026/road map.md").replace("[[plan]]", "[[road map]]"),
  );
  const { hits } = await desk.request("search.backlinks", { path: "old/2026/road map.md" });
  expect(hits.map(({ pointer }) => pointer.path)).toEqual(["home.md", "map.canvas", "map.canvas"]);

  const [latest] = JSON.parse((await desk.cli("history", "--json")).stdout);
  expect(await desk.cli("undo", String(latest.id))).toMatchObject({ code: 0 });
  for (const [path, text] of Object.entries(files)) expect(desk.read(path)).toBe(text);
  expect(existsSync(join(desk.project, "old/2026/road map.md"))).toBe(false);
});

test("a name that a wikilink cannot hold is refused, and nothing moves", async ({ desk }) => {
  writeAll(desk, { "a.md": "A", "b.md": "[[a]]" });
  await expect(move(desk, "a.md", "a#1.md")).rejects.toThrow(/wikilink cannot hold/);
  expect([desk.read("a.md"), desk.read("b.md")]).toEqual(["A", "[[a]]"]);
});
