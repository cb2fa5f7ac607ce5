import { Command } from "cmdk";
import { useState } from "preact/compat";
import { centreOf } from "../../../model/board/geometry.ts";
import { fileName, isAbsolutePath, typedPath } from "../../../model/document.ts";
import { Refusal, toFailure } from "../../../model/errors.ts";
import { resolveTarget, useAnswer } from "../../connection/transport.ts";
import { grantFile } from "../../media/references.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { FIELD_CLASS } from "../../ui/form.tsx";
import { addContents } from "../actions/create.ts";
import { type BoardEditor, useEditor } from "../editor.ts";

const MOST_FOUND = 50;

/** Naming a file outside the roots counts as allowing it to be shown (A3). */
async function checkFile(editor: BoardEditor, file: string): Promise<void> {
  if (!isAbsolutePath(file)) return;
  const reference = await resolveTarget(editor.path, file, "card");
  if (reference?.state === "needs-grant") await grantFile(reference.path);
  if (reference?.state === "missing") throw new Refusal("NOT_FOUND", `There is no file at ${file}.`);
  if (reference?.state === "refused") throw new Refusal("INVALID", reference.message);
}

/** Chooses a file of the project by name, or any other by its full path: for a new card, or to relink one. */
export default function FilePicker({ relink }: { relink?: string }) {
  const editor = useEditor();
  const old = editor.scene.board.cards.get(relink ?? "")?.file;
  const [query, setQuery] = useState(fileName(old ?? ""));
  const { value: entries = [], failure } = useAnswer("tree.find", { query, limit: MOST_FOUND });
  const found = entries.filter(({ kind }) => kind !== "folder").map(({ path }) => path);
  const [refusal, setRefusal] = useState<string>();
  const fault = refusal ?? failure?.message;

  const close = () => editor.set({ picking: undefined });
  async function choose(file: string): Promise<void> {
    await checkFile(editor, file);
    close();
    if (relink) editor.edit([{ op: "update", id: relink, file }]);
    else await addContents(editor, [{ type: "file", file }], centreOf(editor.camera.view()));
  }

  const typed = typedPath(query);
  const paths = [...new Set([...(isAbsolutePath(typed) ? [typed] : []), ...found])];
  return (
    <Dialog
      title={relink ? "Relink this card" : "Add a page or file"}
      description={old && `It points to ${old}`}
      onClose={close}
    >
      <Command shouldFilter={false} label="Name or full path of a file">
        <Command.Input
          value={query}
          onValueChange={(value) => {
            setQuery(value);
            setRefusal(undefined);
          }}
          placeholder="A name, or a full path"
          className={`${FIELD_CLASS} h-8 w-full px-2`}
        />
        {fault && (
          <p role="alert" className="wrap-anywhere mt-2 text-danger">
            {fault}
          </p>
        )}
        <Command.List className="mt-2 max-h-72 overflow-y-auto">
          <Command.Empty className="px-2 py-1 text-faint">
            No file matches. Try fewer letters, or a full path.
          </Command.Empty>
          {paths.map((path) => (
            <Command.Item
              key={path}
              value={path}
              onSelect={() => choose(path).catch((error) => setRefusal(toFailure(error).message))}
              className="cursor-default truncate rounded-md px-2 py-1 data-[selected=true]:bg-hover"
            >
              {path}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
