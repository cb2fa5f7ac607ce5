import { expect, onTestFinished, test, vi } from "vitest";
import { element, obsidianDrawing, scene, textElement } from "../model/drawing/testing/drawings.ts";
import { parseLink } from "../model/link.ts";
import { HANDLERS } from "../workspace/kinds/handlers.ts";
import { openTestDesk } from "./testing/desk.ts";

test.each(["a.md#intro", "a.md#L0", "a.md#a,b", "a.ts#xywh=1,2,3,4"])(
  "P2: %s names no part of its kind",
  async (link) => {
    const desk = openTestDesk({ "a.md": "# Intro\n", "a.ts": "one\n" });
    const message = /a link's target is #heading=… or #L1-L2/;
    expect(() => parseLink(`onlythis://project/${link}`, desk.workspace.access.roots())).toThrow(message);
    expect((await desk.call("link_read", { link: `onlythis://project/${link}` })).text).toMatch(message);
  },
);

test("a drawing that is saved under a page's name has a drawing's links", async () => {
  const elements = [element("f", "frame"), textElement("t", "Inside", { frameId: "f" })];
  const desk = openTestDesk({ "a.md": obsidianDrawing(scene(elements)) });
  expect((await desk.call("link_read", { link: "onlythis://project/a.md#f" })).text).toContain("Inside");
});

test("a kind that is not UTF-8 is read, and followed through a change, as bytes", () => {
  const decode = vi.spyOn(HANDLERS.text, "decode").mockImplementation((_, bytes) => bytes);
  onTestFinished(() => decode.mockRestore());
  const desk = openTestDesk({ "a.bin": Buffer.from([0xff, 0]) });
  const { documents, log } = desk.workspace;
  const first = documents.read("a.bin");
  desk.write("a.bin", Buffer.from([0xfe, 0, 1]));
  const second = documents.read("a.bin");
  expect([[...first.bytes], [...second.bytes]]).toEqual([
    [0xff, 0],
    [0xfe, 0, 1],
  ]);
  expect(second.version).not.toBe(first.version);
  expect(log.heads.at("a.bin").version).toBe(second.version);
});
