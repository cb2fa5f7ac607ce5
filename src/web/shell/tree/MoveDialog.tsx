import { useState } from "react";
import { type DocumentPath, fileName, folderOf } from "../../../model/document.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { useSubmit } from "../../ui/form.tsx";
import { FailureText, Input } from "../../ui/Input.tsx";
import { moveEntry } from "./files.ts";

export default function MoveDialog({ path, onClose }: { path: DocumentPath; onClose(): void }) {
  const [folder, setFolder] = useState(folderOf(path));
  const { onSubmit, failure } = useSubmit(() => moveEntry(path, folder.trim().replace(/\/+$/, "")).then(onClose));
  return (
    <Dialog title={`Move ${fileName(path)}`} description="Links and cards that point to it follow." onClose={onClose}>
      <form onSubmit={onSubmit} className="flex gap-2">
        <Input
          aria-label="Folder"
          placeholder="A folder, or nothing for the top of the project"
          className="flex-1"
          value={folder}
          onChange={(event) => setFolder(event.target.value)}
        />
        <Button type="submit" variant="primary">
          Move
        </Button>
      </form>
      <FailureText failure={failure} />
    </Dialog>
  );
}
