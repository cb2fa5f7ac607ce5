import * as fc from "fast-check";

// A page in which every line, sentence, first word and margin is switched on or off. An edit flips a switch that no other
// does, so the right undo is to flip that one back.

const LINES = [0, 1, 2, 3];
const PARTS = ["line", "indent", "spaces", "sentence 0", "sentence 1", "word 0", "word 1"];
const SWITCHES = LINES.flatMap((line) => PARTS.map((part) => `${line} ${part}`));

export function render({ on, order }) {
  const lineOf = (line) => {
    const has = (part) => on.has(`${line} ${part}`);
    const words = (nth) => ["a", "b", "c", "d"].slice(has(`word ${nth}`) ? 0 : 1).map((word) => word + line + nth);
    const sentences = [0, 1].filter((nth) => has(`sentence ${nth}`)).map((nth) => `${words(nth).join(" ")}.`);
    if (!has("line") || sentences.length === 0) return "";
    return `${has("indent") ? "  " : ""}${sentences.join(" ")}${has("spaces") ? "  " : ""}\n`;
  };
  return `Top.\n${order.map(lineOf).join("")}End.\n`;
}

export const flipped = (page, name) => ({ ...page, on: page.on.symmetricDifference(new Set([name])) });

/** The switch that the first save flips, and the page before and after each save. Later ones may move a line. */
export const stories = fc
  .tuple(
    fc.array(fc.nat(3), { minLength: SWITCHES.length, maxLength: SWITCHES.length }),
    // Neighbours meet most often.
    fc.shuffledSubarray(SWITCHES.slice(0, 2 * PARTS.length), { minLength: 3, maxLength: 4 }),
    fc.array(fc.nat(23), { minLength: 3, maxLength: 3 }),
  )
  .map(([weights, [first, ...later], moves]) => {
    const pages = [{ on: new Set(SWITCHES.filter((_, index) => weights[index] > 0)), order: LINES }];
    pages.push(flipped(pages[0], first));
    later.forEach((name, nth) => {
      const page = flipped(pages.at(-1), name);
      const from = moves[nth];
      pages.push(page);
      if (from < LINES.length) pages.push({ ...page, order: [...page.order.toSpliced(from, 1), page.order[from]] });
    });
    return { first, pages };
  })
  // A line that comes or goes with its last sentence is the same line to the switches, and another to everyone else.
  .filter(({ pages }) =>
    pages.every(({ on }) => LINES.slice(0, 2).every((line) => [0, 1].some((nth) => on.has(`${line} sentence ${nth}`)))),
  );
