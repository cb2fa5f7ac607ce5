import { Folder, FolderPlus } from "lucide-react";
import { useRef, useState } from "preact/compat";
import { type DocumentPath, fileName, folderOf, isAtOrUnder, typedPath } from "../../../model/document.ts";
import { type Failure, toFailure } from "../../../model/errors.ts";
import { shortPath, useProject } from "../../connection/project.ts";
import { useAnswer } from "../../connection/transport.ts";
import { FailureText } from "../../ui/form.tsx";
import { type Choice, ChoicePicker } from "../../ui/Picker.tsx";
import { showFailure } from "../../ui/toast.ts";
import { isWritable, moveEntry } from "./commands.ts";
import { useTree } from "./store.ts";

const MOST_FOUND = 100;

export default function MoveDialog({ path, onClose }: { path: DocumentPath; onClose(): void }) {
  const [typed, setTyped] = useState("");
  const [refusal, setRefusal] = useState<Failure>();
  const roots = useProject((project) => project.roots);
  const query = typedPath(typed).replace(/\/+$/, "");
  const { value = [], failure, isCurrent } = useAnswer("tree.folders", { query, limit: MOST_FOUND }, ["tree.changed"]);

  // With many links to mend the answer takes a while, in which the person may choose again, or close this.
  const isMoving = useRef(false);
  const moveTo = (folder: DocumentPath) => async () => {
    if (isMoving.current) return;
    isMoving.current = true;
    const isShown = () => useTree.getState().moving === path;
    try {
      await moveEntry(path, folder);
      if (isShown()) onClose();
    } catch (error) {
      if (isShown()) setRefusal(toFailure(error));
      else showFailure(error);
    }
    isMoving.current = false;
  };
  const choices = value
    .filter((folder) => folder !== folderOf(path) && !isAtOrUnder(folder, path) && isWritable(folder))
    .map<Choice>((folder) => ({
      icon: Folder,
      title: shortPath(folder, roots) || (roots[0]?.name ?? ""),
      detail: folder === "" ? "the top of the project" : "",
      choose: moveTo(folder),
    }));
  if (query && !value.includes(query))
    choices.push({
      icon: FolderPlus,
      title: query,
      detail: "by this path, as a new folder if need be",
      choose: moveTo(query),
    });

  return (
    <ChoicePicker
      title={`Move ${fileName(path)}`}
      placeholder={`Move ${fileName(path)} to…`}
      empty={isCurrent && "Type the name of a folder, or of a new one."}
      choices={choices}
      isCurrent={isCurrent}
      query={typed}
      onQuery={(text) => {
        setTyped(text);
        setRefusal(undefined);
      }}
      onClose={onClose}
      foot={
        refusal || failure ? <FailureText failure={refusal ?? failure} /> : "Links and cards that point to it follow."
      }
    />
  );
}
