import { ok, deepStrictEqual as same } from "node:assert";
import * as fc from "fast-check";
import { plainText } from "../endings.ts";
import { type Daemon, openTab } from "./scripted-tab.ts";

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

/** Two tabs type while an agent patches and another program saves, and messages come late or never. */
export async function typeAtRandom(daemon: Daemon, runs: { seed: number; numRuns: number }): Promise<void> {
  let pages = 0;
  let conflictsSeen = 0;

  async function play(script: Step[], ending: string): Promise<void> {
    const path = `page-${++pages}.md`;
    const ledger = new Ledger();
    const line = () => Array.from({ length: 4 }, () => ledger.newWord()).join(" ") + ending;
    daemon.write(path, (ending === "\n" ? "" : "\uFEFF") + Array.from({ length: 4 }, line).join(""));
    const tabs = [await openTab(daemon, path), await openTab(daemon, path)] as const;

    for (const step of script) {
      const tab = tabs[step.tab % 2 === 0 ? 0 : 1];
      if (step.do === "type" && tab.session.state.editable) {
        const made = ledger.edit(tab.shown, step);
        tab.type((shown) => shown.replace(made.old, made.new));
      } else if (step.do === "patch") {
        await daemon.patch(path, ledger.edit(daemon.read(path), step));
      } else if (step.do === "outside") {
        const made = ledger.edit(daemon.read(path), step, ending);
        daemon.write(path, daemon.read(path).replace(made.old, made.new));
      } else if (step.do === "save") void tab.session.save();
      else if (step.do === "send") await tab.send();
      else if (step.do === "receive") await tab.receive();
      else if (step.do === "flow") await tab.flow();
      else if (step.do === "reconnect") tab.loseConnection();
      else if (step.do === "reload") tab.reload();
      same(tab.shown, tab.session.text());
    }
    for (const tab of [...tabs, ...tabs]) {
      void tab.session.save();
      await tab.flow();
    }

    const file = daemon.read(path);
    const conflicts = await daemon.request("conflict.list", { path });
    conflictsSeen += conflicts.length;
    for (const tab of tabs) {
      same([tab.shown, tab.hasDraft], [plainText(file), false]);
      tab.close();
    }
    const inFile = wordsOf(file);
    const inConflict = (side: "mine" | "base") => conflicts.flatMap((conflict) => wordsOf(conflict[side]));
    const lost = [...ledger.written].filter(
      (word) => ![...inFile, ...ledger.removed, ...inConflict("mine")].includes(word),
    );
    same(
      {
        lost,
        repeated: inFile.filter((word, at) => inFile.indexOf(word) !== at),
        blended: inFile.filter((word) => !ledger.written.has(word)),
        broughtBack: inFile.filter((word) => ledger.removed.has(word) && !inConflict("base").includes(word)),
        otherEndings: file.replaceAll(ending, "").match(/[\r\n]/g) ?? [],
      },
      { lost: [], repeated: [], blended: [], broughtBack: [], otherEndings: [] },
    );
  }

  await fc.assert(fc.asyncProperty(steps, fc.constantFrom("\n", "\r\n"), play), { ...runs, endOnFailure: true });
  ok(conflictsSeen > 0, "No run made a conflict");
}

const closeWhileSaving = (arrived: boolean) => async (daemon: Daemon) => {
  daemon.write("a.md", "one\n");
  const tab = await openTab(daemon, "a.md");
  tab.type(() => "one\none\n");
  void tab.session.save();
  if (arrived) await tab.send();
  tab.type((shown) => `${shown}later\n`);
  await daemon.patch("a.md", { old: daemon.read("a.md"), new: `top\n${daemon.read("a.md")}` });
  tab.reload();
  await tab.flow();
  same(daemon.read("a.md"), "top\none\none\nlater\n");
  same(await daemon.request("conflict.list", { path: "a.md" }), []);
  tab.close();
};

/** What a session and a daemon must achieve together. Holding the model to these too is what keeps it true. */
export const typingStories = {
  "W6: a tab closed while its save was being answered types it once": closeWhileSaving(true),
  "W6: a tab closed while its save was on its way types it once": closeWhileSaving(false),

  async "W5: a change that is taken back while a save is on its way leaves the typing in once"(daemon: Daemon) {
    daemon.write("a.md", "one two\n");
    const tab = await openTab(daemon, "a.md");
    tab.type(() => "one two three\n");
    void tab.session.save();
    tab.type(() => "one two three four\n");
    await daemon.patch("a.md", { old: "one", new: "1" });
    await daemon.patch("a.md", { old: "1", new: "one" });
    void tab.session.save();
    await tab.flow();
    same([daemon.read("a.md"), tab.shown], ["one two three four\n", "one two three four\n"]);
    tab.close();
  },

  async "W5: a draft survives the loss of the history that it was typed against"(daemon: Daemon) {
    daemon.write("a.md", "one\ntwo\n");
    const tab = await openTab(daemon, "a.md");
    tab.type(() => "one\ntwo typed\n");
    await daemon.patch("a.md", { old: "one", new: "zero\none" });
    await daemon.request("history.clear", {});
    tab.reload();
    await tab.flow();
    same(daemon.read("a.md"), "zero\none\ntwo typed\n");
    tab.close();
  },
};
