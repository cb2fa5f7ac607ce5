import { Folder, FolderPlus } from "lucide-react";
import { useState } from "react";
import { type DocumentPath, fileName, folderOf, isAtOrUnder, typedPath } from "../../../model/document.ts";
import { type Failure, toFailure } from "../../../model/errors.ts";
import { shortPath, useProject } from "../../connection/project.ts";
import { useAnswer } from "../../connection/transport.ts";
import { FailureText } from "../../ui/form.tsx";
import { type Choice, ChoicePicker } from "../../ui/Picker.tsx";
import { isWritable, moveEntry } from "./commands.ts";

const MOST_FOUND = 100;

export default function MoveDialog({ path, onClose }: { path: DocumentPath; onClose(): void }) {
  const [typed, setTyped] = useState("");
  const [refusal, setRefusal] = useState<Failure>();
  const roots = useProject((project) => project.roots);
  const query = typedPath(typed).replace(/\/+$/, "");
  const { value = [], failure, isCurrent } = useAnswer("tree.folders", { query, limit: MOST_FOUND }, ["tree.changed"]);

  const moveTo = (folder: DocumentPath) => () =>
    moveEntry(path, folder).then(onClose, (error) => setRefusal(toFailure(error)));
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
