import * as fc from "fast-check";

// Every item is made from one template and a few words, so that only identity tells them apart.

const FEATURES = ["Offline", "Sync", "Export", "Search"];
const PLATFORMS = ["web", "ios", "mac", "linux"];
const HAN = ["离线", "同步", "导出", "搜索", "网页", "手机", "电脑", "平板"];
const words = (n) => [FEATURES[n % 4], PLATFORMS[Math.floor(n / 4) % 4]];

/** `item(n, isEdited, isReformatted)`, and what stands between two items. */
export const SHAPES = {
  tasks: {
    item: (n, edited, other) => `${other ? "*" : "-"} [${edited ? "x" : " "}] ${words(n)[0]} (${words(n)[1]})`,
    between: "\n",
  },
  rows: {
    item: (n, edited, other) =>
      `| ${[...words(n), edited ? "done" : "open"].map((cell) => cell.padEnd(other ? 8 : 0)).join(" | ")} |`,
    between: "\n",
  },
  sentences: { item: (n, edited) => `The ${words(n).join(" on ")} is ${edited ? "done" : "open"}.`, between: " " },
  "sentences with no spaces": {
    item: (n, edited) => `${HAN[4 + (Math.floor(n / 4) % 4)]}上的${HAN[n % 4]}功能${edited ? "已经" : "尚未"}完成。`,
    between: "",
  },
  paragraphs: {
    item: (n, edited) => `We ship ${words(n).join(" for ")} ${edited ? "today" : "soon"}`,
    between: "\n\n",
  },
  /** Each section has the same few tasks. */
  sections: {
    item: (n, edited, other) => `${other ? "*" : "-"} [${edited ? "x" : " "}] ${FEATURES[n % 4]}`,
    between: "\n",
  },
};

/** A state's text, and where each item and heading is in it. */
export function render({ shape, sections, reformatted, edited = [] }) {
  const { item, between } = SHAPES[shape];
  const ending = reformatted ? "\r\n" : "\n";
  const ranges = new Map();
  let text = "";
  const put = (id, own) => {
    ranges.set(id, { from: text.length, to: text.length + own.length });
    text += own;
  };
  for (const { name, items } of sections) {
    put(`heading ${name}`, `## Client ${name}`);
    text += ending + ending;
    items.forEach((n, index) => {
      if (index > 0) text += between.replaceAll("\n", ending);
      put(`item ${n}`, item(n, edited.includes(`item ${n}`), reformatted));
    });
    text += ending + ending;
  }
  const isUnique = (id) =>
    ranges.has(id) && text.split(text.slice(ranges.get(id).from, ranges.get(id).to)).length === 2;
  return { text, ranges, isUnique };
}

const nth = (list, pick) => list[pick % list.length];
const sorted = (list, by) => list.toSorted((a, b) => (by(a) < by(b) ? -1 : 1));
const moved = (list, from, to) => list.toSpliced(from % list.length, 1).toSpliced(to % list.length, 0, nth(list, from));

/** One thing that a program does. New items never repeat an old one, or nothing could say whether that had returned. */
function act(state, [kind, a, b, c]) {
  const { shape, sections, unused } = state;
  const own = nth(sections, a);
  const withItems = (items) => ({
    ...state,
    sections: sections.map((each) => (each === own ? { ...own, items } : each)),
  });
  const isTwins = shape === "sections";
  if (kind === "reformat") return { ...state, reformatted: !state.reformatted };
  if (kind === "move section") return { ...state, sections: moved(sections, a, b) };
  if (kind === "sort") return withItems(sorted(own.items, (n) => SHAPES[shape].item(n)));
  if (kind === "reverse") return withItems(own.items.toReversed());
  if (kind === "move") return withItems(moved(own.items, b, c));
  if (kind === "remove") return own.items.length > 2 ? withItems(own.items.toSpliced(b % own.items.length, 1)) : state;
  if (kind === "remove section")
    return sections.length > 2 ? { ...state, sections: sections.filter((each) => each !== own) } : state;
  if (isTwins) {
    const name = state.made;
    const added = { name, items: [0, 1, 2].map((n) => 4 * name + n) };
    return { ...state, made: name + 1, sections: sections.toSpliced(b % (sections.length + 1), 0, added) };
  }
  if (unused.length === 0) return state;
  return { ...withItems(own.items.toSpliced(b % (own.items.length + 1), 0, unused[0])), unused: unused.slice(1) };
}

const REORDERINGS = ["sort", "reverse", "move", "move section", "reformat"];
const action = (...kinds) => fc.tuple(fc.constantFrom(...kinds), fc.nat(99), fc.nat(99), fc.nat(99));

/**
 * The states of a page that another program saves a few times. One save may reorder, reformat, and either remove or
 * insert. It never does both, since a look-alike in exactly an item's place has the very bytes of an edit.
 */
export const histories = (shape) =>
  fc
    .tuple(
      fc.shuffledSubarray([...Array(16).keys()], { minLength: 16 }),
      fc.array(
        fc.oneof(
          fc.array(action(...REORDERINGS, "remove", "remove", "remove section"), { minLength: 1, maxLength: 3 }),
          fc.array(action(...REORDERINGS, "insert", "insert"), { minLength: 1, maxLength: 3 }),
        ),
        { minLength: 1, maxLength: 3 },
      ),
    )
    .map(([order, saves]) => {
      const itemsOf = (name) =>
        shape === "sections" ? [0, 1, 2].map((n) => 4 * name + n) : order.slice(4 * name, 4 * name + 4);
      const sections = [0, 1, 2].map((name) => ({ name, items: itemsOf(name) }));
      const states = [{ shape, sections, unused: order.slice(12), made: 3, reformatted: false }];
      for (const save of saves) states.push(save.reduce(act, states.at(-1)));
      return states;
    });
