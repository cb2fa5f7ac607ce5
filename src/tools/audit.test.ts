import { expect, onTestFinished, test, vi } from "vitest";
import { HANDLERS } from "../workspace/kinds/handlers.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const twin = { text: "Same words" };
const element = (id, frameId) => ({ id, frameId, type: "text", ...twin });
const FILES = {
  "p.md": "## A\nSame words\n## B\nSame words\n## C\nOther\n",
  "b.canvas": {
    nodes: [
      ...[frame("f", 0, 0, 500, 100), card("a", 10, 10, twin), card("b", 900, 10, twin)],
      ...[card("c", 900, 200), card("page", 900, 400, { type: "file", text: undefined, file: "p.md", subpath: "#A" })],
    ],
  },
  "d.excalidraw": {
    elements: [{ id: "f", type: "frame" }, element("a", "f"), element("b"), { ...element("c"), text: "Other" }],
  },
};

function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** Reads the link soundly, then again with a fault in the code that finds and reads it. */
async function readWithFault(link, fault, more = {}) {
  const desk = openTestDesk(FILES);
  const read = (args) => desk.call("link_read", { link: `onlythis://project/${link}`, ...args });
  expect((await read()).details.scopeAudit).toMatchObject({
    outsideTextIncluded: false,
    fallbackToDocumentRead: false,
  });
  const handler = HANDLERS[desk.workspace.documents.read(link.split("#")[0]).kind];
  const { find } = handler;
  spyOn(handler, "find").mockImplementation((snapshot, pointer, follow) =>
    fault((changed) => find(snapshot, { ...pointer, ...changed }, follow), desk),
  );
  return read(more);
}

const finds = (changed) => (find) => find(changed);
const adds = (text) => (find) => {
  const target = find();
  const read = (context) => ({ ...target.read(context), parts: [...target.read(context).parts, text] });
  return { ...target, read };
};
const showsAllOfThePage = (find, { workspace }) => {
  spyOn(workspace.cardFiles, "contentOf").mockReturnValue({ type: "text", path: "p.md", text: FILES["p.md"] });
  return find();
};
const OUTSIDE = "(outsideTextIncluded)";
const FALLBACK = "(outsideTextIncluded, fallbackToDocumentRead)";

test.each([
  ["a section runs on", "p.md#heading=A", adds("## B"), OUTSIDE],
  ["another section is found", "p.md#heading=A", finds({ heading: ["B"] }), OUTSIDE],
  ["a section becomes the page", "p.md#heading=A", finds({ kind: "whole" }), FALLBACK],
  ["a passage is a line too long", "p.md#L2", finds({ to: { line: 3 } }), OUTSIDE],
  ["a passage becomes the page", "p.md#L2", finds({ kind: "whole" }), FALLBACK],
  ["a frame takes in a card's twin", "b.canvas#f", finds({ ids: ["f", "b"] }), OUTSIDE],
  ["a twin's words are printed", "b.canvas#f", adds("Same words"), OUTSIDE],
  ["a frame becomes the board", "b.canvas#f", finds({ ids: ["f", "b", "c", "page"] }), FALLBACK],
  ["a card's section becomes the page", "b.canvas#page", showsAllOfThePage, FALLBACK],
  ["a drawing's frame takes in a twin", "d.excalidraw#f", finds({ ids: ["f", "b"] }), OUTSIDE],
  ["a frame becomes the drawing", "d.excalidraw#f", finds({ ids: ["f", "b", "c"] }), FALLBACK],
])("P1, P2: the audit refuses when %s", async (_, link, fault, checks) => {
  const { code, text } = await readWithFault(link, fault);
  expect(code).toBe("INTERNAL");
  expect(text).toContain(checks);
  expect(text).not.toContain("Same words");
});

test.each(["b.canvas#f", "d.excalidraw#f"])(
  "P1: a picture of %s with more than its text is not drawn",
  async (link) => {
    const paintsMore = (find) => {
      const parts = (context) => [
        find().read(context).parts[0],
        find({ ids: ["f", "b"] })
          .read(context)
          .parts.at(-1),
      ];
      return { ...find(), read: (context) => ({ ...find().read(context), parts: parts(context) }) };
    };
    const { content, text } = await readWithFault(link, paintsMore, { image: true });
    expect(content.map(({ type }) => type)).toEqual(["text"]);
    expect(text).toContain(OUTSIDE);
  },
);

test("P1: the audit passes a frame whose elements have no words, whatever their types are called", async () => {
  const types = ["sticky-note", "sticky-note", "freedraw", "freedraw", "iframe", "iframe", "ellipse"];
  const elements = types.map((type, index) => ({ id: `e${index}`, type, frameId: "f" }));
  const desk = openTestDesk({ "d.excalidraw": { elements: [{ id: "f", type: "frame" }, ...elements] } });
  expect((await desk.call("link_read", { link: "onlythis://project/d.excalidraw#f" })).text).toContain(
    "2 sticky-notes",
  );
});

test("P3: the audit passes what lies wholly inside a marker frame, in text and in picture", async () => {
  const box = { y: 0, width: 100, height: 100 };
  const elements = [
    { id: "m", type: "frame", frameRole: "marker", ...box, x: 0, width: 150 },
    { id: "in", type: "rectangle", label: { text: "Within" }, ...box, x: 0 },
    { id: "out", type: "rectangle", label: { text: "Across" }, ...box, x: 100 },
  ];
  const desk = openTestDesk({ "d.excalidraw": { elements } });
  const { text } = await desk.call("link_read", { link: "onlythis://project/d.excalidraw#m", image: true });
  expect(text).toContain("id=in rectangle: Within");
  expect(text).not.toContain("Across");
});
