import { expect, test } from "vitest";
import { messageContext } from "./context.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const sectionA = { kind: "section", path: "a.md", heading: ["A"] };

test.each([
  ["the next section", "# A\none\n# C\nthree\n", true],
  ["the next heading", "# A\none\ntwo\n# C\nthree\n", true],
  ["the whole fenced section", "# B\ntwo\n# C\nthree\n", undefined],
  ["the fenced section's last line", "# A\n# B\ntwo\n# C\nthree\n", undefined],
])("P8: an outside program deletes %s", async (_, content, flag) => {
  const desk = openTestDesk({ "a.md": "# A\none\n# B\ntwo\n# C\nthree\n" });
  desk.workspace.fence.set([sectionA]);
  const receipt = await desk.outside("a.md", content);
  expect(desk.workspace.log.receipts.get(receipt).outsideFence).toBe(flag);
});

test("P8: an outside deletion is judged by where a fenced passage was", async () => {
  const desk = openTestDesk({ "a.md": "one two three four\n" });
  desk.workspace.fence.set([desk.passage("a.md", "one two three")]);
  const flagOf = async (content) => desk.workspace.log.receipts.get(await desk.outside("a.md", content)).outsideFence;
  expect([await flagOf("one two four\n"), await flagOf("one two\n")]).toEqual([undefined, true]);
});

test("P8: a fenced agent hears of changes inside its section, and of no others", async () => {
  const desk = openTestDesk({ "a.md": "# A\none\n# B\ntwo\n" });
  desk.workspace.fence.set([sectionA]);
  const inside = desk.type("a.md", "one", "first", "edit");
  desk.type("a.md", "two", "secret", "edit");
  const { text } = await desk.call("receipt_list", { since: 0 });
  expect(text).toMatch(new RegExp(`^receipt=${inside} .* the person .*a\\.md changed$`));
});

test("P8: a new card does not bring the history of a removed one that had its id", async () => {
  const desk = openTestDesk({ "b.canvas": { nodes: [frame("f", 0, 0, 600, 600), card("pay", 900, 0)] } });
  desk.edit("b.canvas", { op: "remove", id: "pay" });
  desk.workspace.fence.set([{ kind: "cards", path: "b.canvas", ids: ["f"] }]);
  await desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "add", id: "pay", text: "new" }] });
  const { text } = await desk.call("receipt_list", { since: 0 });
  expect(text).toContain("1 card added (pay)");
  expect(text).not.toContain("payword");
});

test("P2, P8: a link that names nothing opens nothing when the person sends it", async () => {
  const desk = openTestDesk({ "a.md": "# A\none\n", "b.canvas": { nodes: [card("secret", 0, 0)] } });
  const caller = { conversation: { id: "chat", kind: "drawer", client: "chat", startedAt: 0 }, fence: [sectionA] };
  const text = "See onlythis://project/b.canvas and onlythis://project/a.md#L2";
  const context = await messageContext(desk.workspace, caller, { text, pointers: [] });
  expect(context.content[0].text).toContain("Link 1 in the message was not read. OUTSIDE_FENCE");
});

test("A3: a queued card opens the part of a closed page that it showed, and no more", async () => {
  const shown = card("shown", 20, 20, { type: "file", file: ".private/a.md", subpath: "#Open" });
  const desk = openTestDesk({
    ".private/a.md": "# Open\nhello\n# Shut\nsecret\n",
    "b.canvas": { nodes: [frame("f", 0, 0, 2000, 2000), shown] },
  });
  desk.workspace.queue.add([{ kind: "cards", path: "b.canvas", ids: ["f"] }], { byPerson: true });
  const added = await desk.call("canvas_edit", {
    board: "b.canvas",
    ops: [{ op: "add", file: ".private/a.md", in: "f" }],
  });
  expect(added.code).toBeUndefined();
  const { text } = await desk.call("canvas_pull");
  expect(text).toContain("hello");
  expect(text).not.toContain("secret");
});

test.each([
  ["code block", "```", "```\ncode\n```", ""],
  ["code block above another", "```", "```\ncode\n```", "```\nlater\n```\n"],
  ["comment", "<!--", "<!-- done -->", ""],
])("P2, P8: a %s that is still being typed does not run a section on", async (_, begun, done, rest) => {
  const desk = openTestDesk({ "a.md": `# A\none\n# B\nsecret\n${rest}` });
  desk.workspace.fence.set([sectionA]);
  const read = () => desk.call("link_read", { link: desk.link(sectionA) });
  desk.type("a.md", "one", `one\n${begun}`);
  expect((await read()).code).toBe("OUTSIDE_FENCE");
  const [{ link }] = desk.workspace.fence.state().pointers;
  expect((await desk.call("link_read", { link })).text).toContain(`\n# A\none\n${begun}\nAudit`);
  desk.type("a.md", begun, done);
  expect((await read()).text).toContain(`\n# A\none\n${done}\n\nAudit`);
});
