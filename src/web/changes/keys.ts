/** The view's shortcuts, for its commands and its tooltips. */
export const KEYS = {
  next: "J",
  previous: "K",
  nextFile: "Shift+J",
  previousFile: "Shift+K",
  keep: "Y",
  keepFile: "Shift+Y",
  undo: "U",
  undoFile: "Shift+U",
  open: "O",
  fold: "F",
  expand: "E",
  split: "S",
  note: "N",
  finish: "Mod+Enter",
};
