import * as fc from "fast-check";

// A page in which every line, and every part of one, is switched on or off. An edit flips a switch that no other does,
// so the right undo is to flip that one back.

const LINES = [0, 1, 2, 3];
const CALLS = ["bookHall(east", "cleanVan(west", "payCrew(north", "foldTent(south"];

/** `atOnce` is the most switches that one save flips. */
export const SHAPES = {
  prose: {
    parts: ["line", "indent", "spaces", "sentence 0", "sentence 1", "word 0", "word 1"],
    atOnce: 1,
    // A line that keeps none of its sentences is the same line to the switches, and another to everyone else.
    isEmpty: (has) => !has("sentence 0") && !has("sentence 1"),
    lineOf(has, line) {
      const words = (nth) => ["a", "b", "c", "d"].slice(has(`word ${nth}`) ? 0 : 1).map((word) => word + line + nth);
      const sentences = [0, 1].filter((nth) => has(`sentence ${nth}`)).map((nth) => `${words(nth).join(" ")}.`);
      return `${has("indent") ? "  " : ""}${sentences.join(" ")}${has("spaces") ? "  " : ""}`;
    },
  },
  code: {
    parts: ["line", "  ", "// ", "await ", ", true", ", opts", " // note"],
    atOnce: 2,
    isEmpty: () => false,
    lineOf(has, line) {
      const [start, inside, end] = [["  ", "// ", "await "], [", true", ", opts"], [" // note"]].map((parts) =>
        parts.filter(has).join(""),
      );
      return `${start}${CALLS[line]}, day${line}${inside});${end}`;
    },
  },
};

const switchOf = (on, line) => (part) => on.has(`${line} ${part}`);

export function render({ shape, on, order }) {
  const shown = order.filter((line) => on.has(`${line} line`) && !shape.isEmpty(switchOf(on, line)));
  return `Top.\n${shown.map((line) => `${shape.lineOf(switchOf(on, line), line)}\n`).join("")}End.\n`;
}

export const flipped = (page, names) => ({ ...page, on: page.on.symmetricDifference(new Set(names)) });

/** Whether each switch shows when it is flipped, and no line takes the place of a look-alike, which is an edit of it. */
const isFair = ({ saves, pages }) =>
  [0, 1].every((line) => !pages[0].shape.isEmpty((part) => pages.every(({ on }) => switchOf(on, line)(part)))) &&
  saves.every((names) => names.filter((name) => name.endsWith("line")).length < 2) &&
  pages
    .slice(1)
    .every((page, step) =>
      [...page.on.symmetricDifference(pages[step].on)].every((name) =>
        [page, pages[step]].every((each) => render(flipped(each, [name])) !== render(each)),
      ),
    );

/** The switches that each save flips, and the page before and after each. Later saves may move a line. */
export function stories(shape) {
  const all = LINES.flatMap((line) => shape.parts.map((part) => `${line} ${part}`));
  return fc
    .tuple(
      fc.array(fc.nat(3), { minLength: all.length, maxLength: all.length }),
      // Neighbours meet most often.
      fc.shuffledSubarray(all.slice(0, 2 * shape.parts.length), { minLength: 3, maxLength: 4 * shape.atOnce }),
      fc.array(fc.tuple(fc.integer({ min: 1, max: shape.atOnce }), fc.nat(23)), { minLength: 4, maxLength: 4 }),
    )
    .map(([weights, names, turns]) => {
      const pages = [{ shape, on: new Set(all.filter((_, index) => weights[index] > 0)), order: LINES }];
      const saves = [];
      let used = 0;
      for (const [count, from] of turns) {
        const save = names.slice(used, used + count);
        if (save.length === 0) break;
        const page = flipped(pages.at(-1), save);
        pages.push(page);
        if (used > 0 && from < LINES.length)
          pages.push({ ...page, order: [...page.order.toSpliced(from, 1), page.order[from]] });
        saves.push(save);
        used += count;
      }
      return { saves, pages };
    })
    .filter(isFair);
}
