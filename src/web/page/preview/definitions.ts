import { StateField, type Text } from "@codemirror/state";

const normalise = (label: string): string => label.trim().replace(/\s+/g, " ").toLowerCase();

function readDefinitions(doc: Text): Map<string, string> {
  const found = new Map<string, string>();
  for (const line of doc.iterLines()) {
    const [, label, url] = (line.includes("]:") && /^ {0,3}\[([^\]]+)\]:\s*<?([^\s>]+)/.exec(line)) || [];
    if (label && url && !found.has(normalise(label))) found.set(normalise(label), url);
  }
  return found;
}

/** The page's `[label]: url` lines, read again only when one of them is edited. */
export const definitions = StateField.define({
  create: (state) => readDefinitions(state.doc),
  update(before, { changes, startState, newDoc }) {
    const defines = (doc: Text, from: number, to: number) =>
      /^ {0,3}\[[^^].*\]:/m.test(doc.sliceString(doc.lineAt(from).from, doc.lineAt(to).to));
    let edited = false;
    changes.iterChangedRanges((oldFrom, oldTo, from, to) => {
      edited ||= defines(startState.doc, oldFrom, oldTo) || defines(newDoc, from, to);
    });
    return edited ? readDefinitions(newDoc) : before;
  },
});

export const definedUrl = (defined: Map<string, string>, label: string): string | undefined =>
  defined.get(normalise(label));
