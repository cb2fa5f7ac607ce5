/** @module-tag slow */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffText } from "../model/change/diff.ts";
import { personAct, TYPING } from "../workspace/log/act.ts";
import { openTestDesk } from "./testing/desk.ts";

const NAMES = ["C", "C#", "C++", "c", "Go", "Go 2", "C 2"];
const BODIES = ["Owner: none\n\n", "Owner: none\n\n### Risks\n\n- late\n\n", "Owner: Ops\n\n### Risks\n\n- late\n\n"];

/** Half of the sections are twins to the letter. The others have one line of their own. */
const section = fc.record({ body: fc.constantFrom(...BODIES), isMarked: fc.boolean() });
const index = fc.nat(20);
const edit = fc.record({
  kind: fc.constantFrom("rename", "remove", "move", "insert", "behead", "demote"),
  at: index,
  to: index,
  section,
  byPerson: fc.boolean(),
});

const blockOf = ({ marks, name, body }) => `${marks ? `${marks} ${name}\n\n` : ""}${body}`;
const pageOf = (sections) => `# Languages\n\n${sections.map(blockOf).join("")}`;

/** The sections after an edit, and the change as an editor would save it. No two sections ever share a name. */
function edited(sections, { kind, at, to, section }, make, fenced) {
  const place = at % sections.length;
  const one = sections[place];
  const free = NAMES.filter((name) => !sections.some((each) => each.name === name));
  const name = free[to % free.length];
  const offset = (count) => pageOf(sections.slice(0, count)).length;
  const removal = { at: offset(place), remove: blockOf(one), insert: "" };
  if (kind === "remove") return sections.length > 1 && [sections.toSpliced(place, 1), [removal]];
  if (kind === "move") {
    const gap = to % (sections.length + 1);
    const next = sections.toSpliced(gap, 0, one).toSpliced(gap <= place ? place + 1 : place, 1);
    const hunks = [{ at: offset(gap), remove: "", insert: blockOf(one) }, removal].sort((a, b) => a.at - b.at);
    // The person who moves plain text or a subsection to the end of a fenced section means it to be there.
    return one.marks === "##" && [next, hunks];
  }
  if (kind === "insert") {
    const added = name && make(section, name);
    return added && [sections.toSpliced(place, 0, added), [{ at: offset(place), remove: "", insert: blockOf(added) }]];
  }
  if (!one.marks || (kind === "rename" ? !name : one.id === fenced)) return false;
  const next = { ...one, ...(kind === "rename" ? { name } : { marks: kind === "demote" ? "###" : "" }) };
  const hunks = diffText(blockOf({ ...one, body: "" }), blockOf({ ...next, body: "" }));
  return [sections.with(place, next), hunks.map((hunk) => ({ ...hunk, at: hunk.at + offset(place) }))];
}

test("P9: among look-alike sections, a fence never holds a word that was outside it", {
  timeout: 120_000,
}, async () => {
  const desk = openTestDesk();
  const { documents, fence, locator } = desk.workspace;
  const tally = { survived: 0, followed: 0, pages: 0 };
  await fc.assert(
    fc.property(
      fc.array(section, { minLength: 2, maxLength: 5 }),
      index,
      fc.array(edit, { minLength: 1, maxLength: 6 }),
      (first, chosen, edits) => {
        let made = 0;
        const make = ({ body, isMarked }, name) => {
          const id = made++;
          return { id, marks: "##", name, body: isMarked ? `${body}Ticket ${id}\n\n` : body };
        };
        let sections = first.map((each, place) => make(each, NAMES[place]));
        const { id, name } = sections[chosen % sections.length];
        const path = `${tally.pages++}.md`;
        desk.write(path, pageOf(sections));
        fence.set([{ kind: "section", path, heading: [name] }]);
        const { body } = sections[id];

        for (const each of edits) {
          const result = edited(sections, each, make, id);
          if (!result) continue;
          sections = result[0];
          if (each.byPerson) documents.write(personAct(TYPING), [{ path, text: result[1] }]);
          else desk.outside(path, pageOf(sections));
          expect(desk.read(path)).toBe(pageOf(sections));

          const place = sections.findIndex((one) => one.id === id);
          const [held] = fence.held().map((pointer) => locator.locate(pointer).range);
          const text = held && pageOf(sections).slice(held.from, held.to).trimEnd();
          // A new section with the deleted one's name and every word of it cannot be told from an undo.
          const twin = sections.findIndex((one) => one.id >= first.length && one.body === body);
          if (place < 0 && held && twin >= 0 && each.kind === "insert") return;
          if (place < 0) expect(text).toBeUndefined();
          else {
            const [from, to] = [place, place + 1].map((count) => pageOf(sections.slice(0, count)).length);
            if (held) expect({ text, isInside: held.from >= from && held.to <= to }).toEqual({ text, isInside: true });
            tally.survived++;
            if (text === blockOf(sections[place]).trimEnd()) tally.followed++;
          }
        }
      },
    ),
    { seed: 14, numRuns: 300, endOnFailure: true },
  );
  expect(tally.survived).toBeGreaterThan(400);
  expect(tally.followed / tally.survived).toBeGreaterThan(0.95);
});
