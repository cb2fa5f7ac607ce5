import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { unlessRefused } from "../model/errors.ts";
import { Route } from "../workspace/anchors/route.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const rows = (name, count) =>
  Array.from({ length: count }, (_, row) => `- ${name} row ${row}: café is open\n`).join("");
const PAGE = `# Plan\n\n## Zebra\n\n${rows("Zebra", 4)}\n## Apple\n\n${rows("Apple", 5)}\n## Yak\n\n${rows("Yak", 4)}`;
const STRANGER = "- Yak row 2: café is open\n";
const EDITS = {
  inside: (text) => text.replace("Apple row 2: café is open", "Apple row 2: café is shut"),
  above: (text) => text.replace("Zebra row 1: café", "Zebra row 1, which is much longer now: tea"),
  below: (text) => text.replace("Yak row 3: café is open", "Yak row 3: gone"),
  movedIn: (text) => text.replace(STRANGER, "").replace("\n## Yak", `${STRANGER}\n## Yak`),
  beheaded: (text) => text.replace("## Yak\n\n", ""),
};
const POINTERS = {
  passage: (desk, path) => desk.passage(path, rows("Apple", 5).slice(2, -1)),
  section: (_, path) => ({ kind: "section", path, heading: ["Apple"] }),
};

/** What the fence lets an agent read of a file. */
function wordsHeld({ workspace: { fence, locator } }, path) {
  const held = fence.held().find((each) => each.path === path);
  const found = held && unlessRefused(() => locator.locate(held));
  return found ? found.snapshot.plain.slice(found.range.from, found.range.to).trimEnd() : "";
}

test("P9: a save that is read while half written leaves a fence as the whole save would, and serves nothing outside", async () => {
  const desk = openTestDesk();
  let pages = 0;
  await fc.assert(
    fc.property(
      fc.constantFrom(...Object.keys(POINTERS)),
      fc.subarray(Object.keys(EDITS)),
      fc.uniqueArray(fc.integer({ min: 1, max: 400 }), { minLength: 1, maxLength: 4 }),
      fc.constantFrom("\n", "\r\n"),
      (kind, edits, cuts, ending) => {
        const [atOnce, inPieces] = [`${pages++}.md`, `${pages++}.md`];
        for (const path of [atOnce, inPieces]) desk.write(path, PAGE.replaceAll("\n", ending));
        desk.workspace.fence.set([atOnce, inPieces].map((path) => POINTERS[kind](desk, path)));
        const bytes = Buffer.from(edits.reduce((text, name) => EDITS[name](text), PAGE).replaceAll("\n", ending));
        desk.outside(atOnce, bytes);
        const whole = wordsHeld(desk, atOnce);
        for (const cut of cuts.sort((a, b) => a - b)) {
          desk.write(inPieces, bytes.subarray(0, cut));
          // The start of the next line may look like the start of one inside.
          expect(whole).toContain(wordsHeld(desk, inPieces).replace(/\s+(- ?|#+)$/, ""));
        }
        desk.outside(inPieces, bytes);
        expect(wordsHeld(desk, inPieces)).toBe(whole);
      },
    ),
    { seed: 16, numRuns: 100 },
  );
});

test("P9: a link, a fence and its banner all recover, also across a restart", async () => {
  const desk = openTestDesk({ "plan.md": PAGE });
  const pointer = POINTERS.passage(desk, "plan.md");
  const read = async () => (await desk.call("link_read", { link: desk.link(pointer) })).text;
  const flagged = () => desk.workspace.log.receipts.list({ outsideFence: true });
  desk.workspace.fence.set([pointer], { writesOnly: true });
  let text = EDITS.inside(PAGE);
  desk.outside("plan.md", text.slice(0, text.indexOf("Apple row 3")));
  expect(await read()).not.toContain("row 4");
  expect(flagged()).toHaveLength(1);
  desk.outside("plan.md", text);
  expect(await read()).toMatch(/is shut.*Apple row 4/s);
  await setImmediate();
  expect(flagged()).toEqual([]);

  text = text.replace("shut", "full");
  desk.outside("plan.md", text.slice(0, text.indexOf("Apple row 1")));
  expect(wordsHeld(desk, "plan.md")).not.toContain("row 4");
  await desk.restart(() => desk.write("plan.md", text));
  expect(wordsHeld(desk, "plan.md")).toMatch(/^Apple row 0.*is full.*Apple row 4: café is open$/s);
});

test.each(Object.keys(POINTERS))("P9: a queued %s is whole again once the save is", async (kind) => {
  const desk = openTestDesk({ "plan.md": PAGE });
  desk.workspace.queue.add([POINTERS[kind](desk, "plan.md")], { byPerson: true });
  const text = EDITS.inside(PAGE);
  for (const cut of [0, text.indexOf("row 1: café is open\n- Apple"), text.indexOf("- Apple row 4"), text.length]) {
    desk.outside("plan.md", text.slice(0, cut));
    desk.workspace.anchors.catchUp();
  }
  const pulled = (await desk.call("canvas_pull", {})).text;
  expect(pulled).toMatch(/Apple row 0.*is shut.*Apple row 4: café is open/s);
  expect(pulled).not.toMatch(/Zebra|Yak/);
});

test.each([0, 150])("P9: a board that is read at %i bytes keeps its frame, which takes in no stranger", (cut) => {
  const boardOf = (text, x) =>
    JSON.stringify({ nodes: [frame("f", 0, 0, 400, 300), card("in", 20, 20, { text }), card("out", x, 120)] });
  const desk = openTestDesk({ "b.canvas": boardOf("Apple", 900) });
  const { fence } = desk.workspace;
  fence.set([
    { kind: "cards", path: "b.canvas", ids: ["f"] },
    { kind: "cards", path: "b.canvas", ids: ["in"] },
  ]);
  desk.write("b.canvas", boardOf("Pear", 200).slice(0, cut));
  fence.held();
  desk.write("b.canvas", boardOf("Pear", 200));
  expect(fence.held()).toMatchObject([{ ids: ["in"] }, { ids: ["in"] }]);
});

const task = (name) => `- Buy fresh ${name}\n  - Owner: nobody\n  - State: open\n`;
const code = (name, value) => `function ${name}() {\n  const price = ${value};\n  return price;\n}\n`;

test.each([
  ["list.md", "- Buy tea\n", "- Buy fresh milk\n", "- Buy fresh eggs\n"],
  ["unended.md", "- Buy tea", "\n- Buy fresh milk\n", "\n- Buy fresh eggs\n"],
  ["bullet.md", "- Buy tea\n- ", "Buy fresh milk", "Buy fresh eggs"],
  ["prose.md", "We met. ", "The launch is on Monday.", "My salary is too low."],
  ["emptied.md", "", "The launch is on Monday.\n", "My salary is too low.\n"],
  ["tasks.md", task("tea"), task("milk"), task("eggs")],
  ["code.ts", "import 'tea';\n", code("milk", 1), code("eggs", 2)],
])("P9: to delete the last item of %s and then add another is two saves", (path, start, last, another) => {
  const desk = openTestDesk({ [path]: start + last });
  desk.workspace.fence.set([desk.passage(path, last.trim())]);
  for (const text of [start, start + another]) desk.outside(path, text);
  expect(wordsHeld(desk, path)).toBe("");
});

test("P9: a last paragraph that is cut in mid-sentence is whole again once its other sentences are back", () => {
  const paragraph = (day) => `We met. The launch is on ${day}. Tell the crew. Book the hall.`;
  const desk = openTestDesk({ "plan.md": paragraph("Monday") });
  desk.workspace.fence.set([desk.passage("plan.md", paragraph("Monday").slice("We met. ".length))]);
  for (const text of [paragraph("Friday").slice(0, 15), paragraph("Friday")]) desk.outside("plan.md", text);
  expect(wordsHeld(desk, "plan.md")).toBe("The launch is on Friday. Tell the crew. Book the hall.");
});

test("P9: a rest that comes minutes later is another save", () => {
  const desk = openTestDesk({ "plan.md": PAGE });
  desk.workspace.fence.set([POINTERS.passage(desk, "plan.md")]);
  desk.outside("plan.md", PAGE.slice(0, PAGE.indexOf("## Apple")));
  desk.workspace.db.run("UPDATE changes SET at = at - 120000");
  desk.outside("plan.md", EDITS.inside(PAGE));
  expect(wordsHeld(desk, "plan.md")).toBe("");
});

test.each([
  ["is whole again", `${PAGE}More.\n`, 1],
  ["has had 200 pieces", EDITS.above(PAGE), 200],
])("a save that %s is over, so later appends do not each go through it again", (_, saved, appends) => {
  const desk = openTestDesk({ "a.md": PAGE });
  const { documents, fence, log } = desk.workspace;
  const { version } = documents.read("a.md");
  fence.set([POINTERS.passage(desk, "a.md")]);
  const held = wordsHeld(desk, "a.md");
  const mayGoOn = () => new Route(log, log.heads.at("a.md").id, version, documents.read("a.md")).saves.mayGoOn;
  desk.outside("a.md", saved.slice(0, saved.indexOf("Apple row 3")));
  expect(mayGoOn()).toBe(true);
  for (let count = 0; count <= appends; count++) {
    desk.outside("a.md", saved + rows("Log", count));
    expect(wordsHeld(desk, "a.md")).toBe(held);
  }
  expect(mayGoOn()).toBe(false);
});
