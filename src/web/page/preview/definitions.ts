import { StateField, type Text } from "@codemirror/state";
import { readDefinitions } from "../../../model/markdown/definitions.ts";

/** The page's `[label]: url` lines, read again only when one of them is edited. */
export const definitions = StateField.define({
  create: (state) => readDefinitions(state.doc.iterLines()),
  update(before, { changes, startState, newDoc }) {
    const defines = (doc: Text, from: number, to: number) =>
      /^ {0,3}\[[^^].*\]:/m.test(doc.sliceString(doc.lineAt(from).from, doc.lineAt(to).to));
    let edited = false;
    changes.iterChangedRanges((oldFrom, oldTo, from, to) => {
      edited ||= defines(startState.doc, oldFrom, oldTo) || defines(newDoc, from, to);
    });
    return edited ? readDefinitions(newDoc.iterLines()) : before;
  },
});
