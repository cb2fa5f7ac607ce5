import type { Plugin } from "vite";

/** Replaces pieces of a library's code. The build fails if a new version of it no longer has each of them once. */
function edited(library: string, edits: [old: string, replacement: string][]): Plugin {
  return {
    name: `lighter-keys:${library}`,
    apply: "build",
    enforce: "pre",
    transform: {
      filter: { id: new RegExp(`/node_modules/${library}/`) },
      handler(source) {
        let code = source;
        for (const [old, replacement] of edits) {
          if (code.split(old).length !== 2) this.error(`${library} no longer has this exactly once: ${old}`);
          code = code.replace(old, replacement);
        }
        return { code, map: null };
      },
    },
  };
}

const IS_ONE_CHARACTER = `!composition && !update.heightChanged && update.state.doc.lines == update.startState.doc.lines &&
  changedRanges.length == 1 && changedRanges.every((each) => each.toA == each.fromA && each.toB == each.fromB + 1)`;

/** A text that is shorter than its editor is stretched to fill it, so its height tells nothing. */
const IS_STRETCHED = "this.view.contentHeight <= this.view.viewState.editorHeight * this.view.scaleY + 1";

/** Work that CodeMirror would do for every key, and that none of its options turns off. */
export const lighterKeys = [
  // It looks up the old decorations by a place in the new text, and so redraws each emphasis below the caret.
  edited("@codemirror/state", [["a.openEnd(end) != b.openEnd(end)", "a.openEnd(end - dPos) != b.openEnd(end)"]]),
  edited("@codemirror/view", [
    [
      "this.updateInner(changedRanges, composition);",
      `this.updateInner(changedRanges, composition, ${IS_ONE_CHARACTER});`,
    ],
    // No line need be measured. If a character makes its line taller, the whole text grows, and CodeMirror sees that.
    [
      "updateInner(changes, composition) {\n        this.view.viewState.setMustMeasure();",
      `updateInner(changes, composition, isOneCharacter) {
        if (!isOneCharacter || ${IS_STRETCHED}) this.view.viewState.setMustMeasure();`,
    ],
    // The height is held in case the text is shorter for a moment. It makes the browser work out the style again.
    ["this.tile.dom.style.height = this.view", "if (!isOneCharacter) this.tile.dom.style.height = this.view"],
  ]),
];
