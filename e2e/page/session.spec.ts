import { renameSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { plainText } from "../../src/model/page/endings.ts";
import { type Desk, expect, test } from "../harness/index.ts";
import { ScriptedTab } from "./scripted-tab.ts";

async function openTab(desk: Desk, path: string): Promise<ScriptedTab> {
  const tab = new ScriptedTab(desk, path);
  await tab.flow();
  return tab;
}

const index = fc.nat(1000);
const edit = { word: index, how: fc.constantFrom("replace", "insert", "line", "delete") };
const steps = fc.array(
  fc.oneof(
    { weight: 6, arbitrary: fc.record({ do: fc.constant("type"), tab: index, ...edit }) },
    { weight: 4, arbitrary: fc.record({ do: fc.constantFrom("patch", "outside"), tab: index, ...edit }) },
    {
      weight: 14,
      arbitrary: fc.record({ do: fc.constantFrom("save", "send", "receive", "receive"), tab: index, ...edit }),
    },
    { weight: 3, arbitrary: fc.record({ do: fc.constantFrom("flow", "reconnect", "reload"), tab: index, ...edit }) },
  ),
  { minLength: 50, maxLength: 70 },
);
type Step = typeof steps extends fc.Arbitrary<(infer Each)[]> ? Each : never;

const wordsOf = (text: string): string[] => text.match(/[^\s\uFEFF]+/g) ?? [];

/** Every word is written once, so where it ends up tells what became of its edit. */
class Ledger {
  readonly written = new Set<string>();
  readonly removed = new Set<string>();

  newWord(): string {
    const word = `w${this.written.size}x`;
    this.written.add(word);
    return word;
  }

  /** Edits one of the words that the writer can see. */
  edit(text: string, { word, how }: Step, ending = "\n"): { old: string; new: string } {
    const words = wordsOf(text);
    const old = words[word % words.length] ?? "";
    if (how === "insert") return { old, new: `${old} ${this.newWord()}` };
    if (how === "line") return { old, new: `${old}${ending}${this.newWord()}` };
    this.removed.add(old);
    return { old, new: how === "delete" && words.length > 8 ? "" : this.newWord() };
  }
}

test("W5, W6: two typing tabs, tool patches and outside saves lose nothing, repeat nothing and blend nothing", async ({
  desk,
}) => {
  test.slow();
  let pages = 0;
  let conflictsSeen = 0;

  async function play(script: Step[], ending: string): Promise<void> {
    const path = `page-${++pages}.md`;
    const ledger = new Ledger();
    const line = () => Array.from({ length: 4 }, () => ledger.newWord()).join(" ") + ending;
    desk.write(path, (ending === "\n" ? "" : "\uFEFF") + Array.from({ length: 4 }, line).join(""));
    const tabs = [await openTab(desk, path), await openTab(desk, path)] as const;

    for (const step of script) {
      const tab = tabs[step.tab % 2 === 0 ? 0 : 1];
      if (step.do === "type" && tab.session.state.editable) {
        const made = ledger.edit(tab.shown, step);
        tab.type((shown) => shown.replace(made.old, made.new));
      } else if (step.do === "patch") {
        const result = await desk.call("file_patch", { path, edits: [ledger.edit(desk.read(path), step)] });
        expect(result.isError, result.text).toBe(false);
      } else if (step.do === "outside") {
        const made = ledger.edit(desk.read(path), step, ending);
        renameSync(desk.write("../saving", desk.read(path).replace(made.old, made.new)), join(desk.project, path));
      } else if (step.do === "save") void tab.session.save();
      else if (step.do === "send") await tab.send();
      else if (step.do === "receive") await tab.receive();
      else if (step.do === "flow") await tab.flow();
      else if (step.do === "reconnect") tab.loseConnection();
      else if (step.do === "reload") tab.reload();
      expect(tab.shown).toBe(tab.session.text());
    }
    for (const tab of [...tabs, ...tabs]) {
      void tab.session.save();
      await tab.flow();
    }

    const file = desk.read(path);
    const conflicts = await desk.request("conflict.list", { path });
    conflictsSeen += conflicts.length;
    for (const tab of tabs) {
      expect([tab.shown, tab.hasDraft]).toEqual([plainText(file), false]);
      tab.close();
    }
    const inFile = wordsOf(file);
    const inConflict = (side: "mine" | "base") => conflicts.flatMap((conflict) => wordsOf(conflict[side]));
    const lost = [...ledger.written].filter(
      (word) => ![...inFile, ...ledger.removed, ...inConflict("mine")].includes(word),
    );
    expect({
      lost,
      repeated: inFile.filter((word, at) => inFile.indexOf(word) !== at),
      blended: inFile.filter((word) => !ledger.written.has(word)),
      broughtBack: inFile.filter((word) => ledger.removed.has(word) && !inConflict("base").includes(word)),
      otherEndings: file.replaceAll(ending, "").match(/[\r\n]/g) ?? [],
    }).toEqual({ lost: [], repeated: [], blended: [], broughtBack: [], otherEndings: [] });
  }

  const runs = { seed: Number(process.env.SEED ?? 3), numRuns: Number(process.env.RUNS ?? 25), endOnFailure: true };
  await fc.assert(fc.asyncProperty(steps, fc.constantFrom("\n", "\r\n"), play), runs);
  expect(conflictsSeen).toBeGreaterThan(0);
});

for (const arrived of [true, false])
  test(`W6: a tab closed while its save ${arrived ? "was being answered" : "was on its way"} types it once`, async ({
    desk,
  }) => {
    desk.write("a.md", "one\n");
    const tab = await openTab(desk, "a.md");
    tab.type(() => "one\none\n");
    void tab.session.save();
    if (arrived) await tab.send();
    tab.type((shown) => `${shown}later\n`);
    await desk.call("file_patch", {
      path: "a.md",
      edits: [{ old: desk.read("a.md"), new: `top\n${desk.read("a.md")}` }],
    });
    tab.reload();
    await tab.flow();
    expect(desk.read("a.md")).toBe("top\none\none\nlater\n");
    expect(await desk.request("conflict.list", { path: "a.md" })).toEqual([]);
    tab.close();
  });

test("W5: a change that is taken back while a save is on its way leaves the typing in once", async ({ desk }) => {
  desk.write("a.md", "one two\n");
  const tab = await openTab(desk, "a.md");
  tab.type(() => "one two three\n");
  void tab.session.save();
  tab.type(() => "one two three four\n");
  await desk.call("file_patch", { path: "a.md", edits: [{ old: "one", new: "1" }] });
  await desk.call("file_patch", { path: "a.md", edits: [{ old: "1", new: "one" }] });
  void tab.session.save();
  await tab.flow();
  expect([desk.read("a.md"), tab.shown]).toEqual(["one two three four\n", "one two three four\n"]);
  tab.close();
});

test("W5: a draft survives the loss of the history that it was typed against", async ({ desk }) => {
  desk.write("a.md", "one\ntwo\n");
  const tab = await openTab(desk, "a.md");
  tab.type(() => "one\ntwo typed\n");
  await desk.call("file_patch", { path: "a.md", edits: [{ old: "one", new: "zero\none" }] });
  await desk.request("history.clear", {});
  tab.reload();
  await tab.flow();
  expect(desk.read("a.md")).toBe("zero\none\ntwo typed\n");
  tab.close();
});
