import { Undo2 } from "lucide-react";
import type { ChangesEntry } from "../../../model/wire/drawer.ts";
import { undo } from "../../history/undo.ts";
import { openDocument } from "../../shell/navigation.ts";
import { Button } from "../../ui/Button.tsx";
import { count } from "../../ui/wording.ts";
import { useDrawer } from "../store.ts";

export function Changes({ entry: { files, receipts } }: { entry: ChangesEntry }) {
  const known = useDrawer((state) => state.receipts);
  const standing = receipts.filter((id) => !known.find((receipt) => receipt.id === id)?.undoneBy);
  return (
    <section aria-label="Changed files" className="my-0.5 rounded-lg border bg-raised p-1.5">
      <div className="flex h-6 items-center justify-between pl-1">
        <h3 className="font-medium text-xs">{count(files.length, "file")} changed</h3>
        {standing.length === 0 ? (
          <span className="pr-1 text-faint text-xs">Undone</span>
        ) : (
          <Button size="sm" variant="ghost" icon={Undo2} onClick={() => undo({ receipts: standing })}>
            Undo
          </Button>
        )}
      </div>
      {files.map(({ path, summary }) => (
        <button
          key={path}
          type="button"
          onClick={() => openDocument(path)}
          className="flex h-6 w-full items-center gap-2 rounded px-1 text-left text-xs hover:bg-hover"
        >
          <span className="flex-1 truncate text-muted">{path}</span>
          <span className="max-w-1/2 truncate text-faint">{summary}</span>
        </button>
      ))}
    </section>
  );
}
