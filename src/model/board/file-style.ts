import { readMember, readSequence, type Sequence, type Spacing, spacingOf, spell } from "../json/source.ts";

/** How an object's members are set out. */
interface ObjectStyle {
  spacing: Spacing;
  colon: string;
}

/** How a board file is set out, so that what we add looks like what is there. */
export interface FileStyle {
  root: ObjectStyle;
  list: Spacing;
  item: ObjectStyle;
}

function objectStyle(sequence: Sequence): ObjectStyle | undefined {
  const [spacing, first] = [spacingOf(sequence), sequence.entries[0]];
  return spacing && first && { spacing, colon: readMember(first).colon };
}

/** Follows `list`'s last item where there is one. A file with nothing to go by gets Obsidian's style. */
export function styleOf(root: Sequence, list: Sequence | undefined): FileStyle {
  const outer = objectStyle(root) ?? { spacing: { first: "\n\t", next: ",\n\t", close: "\n" }, colon: ":" };
  const [, ending = "", indent = ""] = /(\r?\n)([ \t]*)$/.exec(outer.spacing.first.slice(-200)) ?? [];
  const spaced = outer.colon !== ":";
  const oneLine = { first: "", next: spaced ? ", " : ",", close: "" };
  const lines = (depth: number): Spacing => {
    const first = ending + indent.repeat(depth);
    return ending ? { first, next: `,${first}`, close: ending + indent.repeat(depth - 1) } : oneLine;
  };
  const sample = list?.entries.findLast((entry) => entry.source.startsWith("{"));
  return {
    root: outer,
    list: (list && spacingOf(list)) ?? lines(2),
    item: (sample && objectStyle(readSequence(sample.source, 0))) ?? {
      spacing: spaced ? lines(3) : oneLine,
      colon: outer.colon,
    },
  };
}

export function printItem(item: object, { spacing, colon }: ObjectStyle): string {
  const members = Object.entries(item).flatMap(([key, value]) =>
    value === undefined ? [] : JSON.stringify(key) + colon + JSON.stringify(value),
  );
  return `{${spell(members, spacing)}}`;
}
