import { CodeView, parsePatchFiles } from "@pierre/diffs";

// It is handed git's patch, so it compares no files itself. It does not wrap lines, which would cost it more.
window.openChanges = async () => {
  const [{ files }] = parsePatchFiles(await (await fetch("changes.patch")).text());
  const view = new CodeView({ diffStyle: "unified", stickyHeaders: true });
  view.setup(document.getElementById("root"));
  view.setItems(files.map((fileDiff) => ({ id: fileDiff.name, type: "diff", fileDiff })));
};
