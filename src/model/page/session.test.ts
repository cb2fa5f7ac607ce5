import { expect, test } from "vitest";
import { Refusal } from "../errors.ts";
import { MemoryDaemon } from "./testing/memory-daemon.ts";
import { openTab } from "./testing/scripted-tab.ts";
import { typeAtRandom, typingStories } from "./testing/typing-stories.ts";

async function open(text) {
  const daemon = new MemoryDaemon();
  daemon.write("a.md", text);
  const tab = await openTab(daemon, "a.md");
  const save = () => Promise.all([tab.session.save(), tab.flow()]);
  return { daemon, tab, save, file: () => daemon.read("a.md") };
}

test("W5, W6: two typing tabs, tool patches and outside saves lose nothing, repeat nothing and blend nothing", () =>
  typeAtRandom(new MemoryDaemon(), { seed: 13, numRuns: 200 }));

test.each(Object.entries(typingStories))("%s", (_, story) => story(new MemoryDaemon()));

test("W3: typing is in LF text, and the file keeps its BOM and its line endings", async () => {
  const { tab, save, file } = await open("\uFEFFone\r\ntwo\r\n");
  expect(tab.shown).toBe("one\ntwo\n");
  tab.type(() => "one\nand\ntwo\n");
  await save();
  expect(file()).toBe("\uFEFFone\r\nand\r\ntwo\r\n");
});

test("W5: a word that both sides changed shows theirs, and the person's is kept as a conflict", async () => {
  const { daemon, tab, save, file } = await open("ship on Monday at noon\n");
  tab.type(() => "ship on Friday at one\n");
  await daemon.patch("a.md", { old: "Monday", new: "Sunday" });
  await save();
  expect([file(), tab.shown]).toEqual(["ship on Sunday at one\n", "ship on Sunday at one\n"]);
  expect(await daemon.request("conflict.list", { path: "a.md" })).toMatchObject([
    { base: "Monday", mine: "Friday", theirs: "Sunday", at: "ship on ".length },
  ]);
});

test("while an input method composes, nothing is saved and only changes to other lines come in", async () => {
  const { daemon, tab, file } = await open("one\n\ntwo words\n");
  tab.session.setComposing(true);
  tab.type(() => "one\n\ntwo words 计\n");
  void tab.session.save();
  await daemon.patch("a.md", { old: "one", new: "1" });
  await daemon.patch("a.md", { old: "two", new: "2" });
  await tab.flow();
  expect([file(), tab.shown]).toEqual(["1\n\n2 words\n", "1\n\ntwo words 计\n"]);
  tab.session.setComposing(false);
  await tab.flow();
  expect([file(), tab.shown]).toEqual(["1\n\n2 words 计\n", "1\n\n2 words 计\n"]);
});

test("a refused save names its cause and keeps the typing, and the next save clears it", async () => {
  const { daemon, tab, save, file } = await open("one\n");
  daemon.refusal = new Refusal("SAVE_FAILED", "The disk is full.");
  tab.type(() => "one two\n");
  await save();
  expect(tab.session.state).toMatchObject({ unsaved: true, failure: { message: "The disk is full." } });
  expect([file(), tab.shown, tab.hasDraft]).toEqual(["one\n", "one two\n", true]);
  daemon.refusal = undefined;
  await save();
  expect(tab.session.state).toMatchObject({ unsaved: false, failure: undefined });
  expect([file(), tab.hasDraft]).toEqual(["one two\n", false]);
});

test("typing that is given up leaves neither text nor draft", async () => {
  const { tab, save, file } = await open("one\n");
  tab.type(() => "one two\n");
  tab.session.discard();
  await save();
  expect([file(), tab.shown, tab.hasDraft]).toEqual(["one\n", "one\n", false]);
});

test("a deleted page still takes typing, and is written back only when the person asks", async () => {
  const { daemon, tab, save, file } = await open("one\r\n");
  daemon.write("a.md", undefined);
  await tab.flow();
  expect(tab.session.state).toMatchObject({ phase: "missing", editable: true });
  tab.type(() => "one\ntwo\n");
  await save();
  expect(file()).toBeUndefined();
  await Promise.all([tab.session.recreate(), tab.flow()]);
  expect(file()).toBe("one\r\ntwo\r\n");
  expect(tab.session.state).toMatchObject({ phase: "page", unsaved: false });
});

test("unsaved typing follows a page that is moved", async () => {
  const { daemon, tab, save, file } = await open("one\n");
  tab.type(() => "one two\n");
  daemon.write("a.md", undefined);
  daemon.write("b.md", "one\n");
  tab.session.moved("a.md", "b.md");
  await save();
  expect([file(), daemon.read("b.md")]).toEqual([undefined, "one two\n"]);
});

test("a page that can no longer be written takes no typing", async () => {
  const { daemon, tab } = await open("one\n");
  expect(tab.session.state.editable).toBe(true);
  daemon.writable = false;
  tab.loseConnection();
  await tab.flow();
  expect(tab.session.state.editable).toBe(false);
});
