import { ok, deepStrictEqual as same } from "node:assert";
import * as fc from "fast-check";
import { plainText } from "../endings.ts";
import { type Daemon, openTab } from "./scripted-tab.ts";

const PARAGRAPHS = 4;
const action = <const Name extends string>(weight: number, ...names: Name[]) => ({
  weight,
  arbitrary: fc.record({ do: fc.constantFrom(...names), n: fc.nat(1000) }),
});
const steps = fc.array(
  fc.oneof(
    action(10, "keys"),
    action(8, "save", "send", "receive", "settle"),
    action(4, "read", "write", "fresh", "read", "write"),
    action(1, "reconnect"),
  ),
  { minLength: 60, maxLength: 90 },
);
type Step = typeof steps extends fc.Arbitrary<(infer Each)[]> ? Each : never;

/** They look alike, as the sentences of a real page do. */
const sentence = (n: number) => `We check item ${n} on the list today.`;

/** Another program raises a paragraph's number, or adds a line at the top. */
const programEdit = (text: string, n: number, ending: string) =>
  n % 5 === 0
    ? text.replace(ending, `${ending}${ending}A note, number ${n}.${ending}`)
    : text.replace(new RegExp(`(Part ${n % PARAGRAPHS} is at step )\\d+`), `$1${n}`);

/** The person types sentence after sentence, while another program saves copies that it read now or long ago. */
export async function typeAgainstSaves(daemon: Daemon, runs: { seed: number; numRuns: number }): Promise<void> {
  let [pages, conflictsSeen] = [0, 0];

  async function play(script: Step[], ending: string): Promise<void> {
    const path = `saved-over-${++pages}.md`;
    const parts = Array.from({ length: PARAGRAPHS }, (_, part) => `Part ${part} is at step 0 of its plan.`);
    daemon.write(path, ["# Plan", ...parts].join(ending + ending) + ending);
    const tab = await openTab(daemon, path);
    const sentences: string[] = [];
    let keys = "";
    let copy = daemon.read(path);
    let wasStale = false;
    const settle = () => Promise.all([tab.session.save(), tab.flow()]);

    for (const { do: what, n } of script) {
      if (what === "keys") {
        if (keys === "") {
          const lineEnd = tab.shown.indexOf("\n", tab.shown.indexOf(`Part ${n % PARAGRAPHS} `));
          if (sentences.length === 0 || n % 3 === 0) tab.caret = lineEnd;
          sentences.push(sentence(sentences.length));
          keys = (n % 2 === 0 ? " " : "\n\n") + sentences.at(-1);
        }
        for (const key of keys.slice(0, 1 + (n % 12))) tab.press(key);
        keys = keys.slice(1 + (n % 12));
      } else if (what === "read") copy = daemon.read(path);
      else if (what === "write" || what === "fresh") {
        wasStale ||= what === "write" && copy !== daemon.read(path);
        copy = programEdit(what === "fresh" ? daemon.read(path) : copy, n, ending);
        daemon.write(path, copy);
        // The daemon meets each save, as its watcher would.
        await daemon.request("conflict.list", { path });
      } else if (what === "save") void tab.session.save();
      else if (what === "settle") await settle();
      else if (what === "send") await tab.send();
      else if (what === "receive") await tab.receive();
      else tab.loseConnection();
      same(tab.shown, tab.session.text());
    }
    for (const key of keys) tab.press(key);
    await settle();
    await settle();
    tab.close();

    const conflicts = await daemon.request("conflict.list", { path });
    const places = [plainText(daemon.read(path)), ...conflicts.map(({ mine }) => mine)];
    const broken = sentences.filter((each) => !places.some((place) => place.includes(each)));
    same(broken, [], `${broken} is not whole in ${JSON.stringify(places)}`);
    if (!wasStale) same(conflicts, []);
    conflictsSeen += conflicts.length;
  }

  await fc.assert(fc.asyncProperty(steps, fc.constantFrom("\n", "\r\n"), play), { ...runs, endOnFailure: true });
  ok(conflictsSeen > 0, "No run made a conflict");
}
