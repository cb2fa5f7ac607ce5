import type { ReceiptId } from "../../model/receipt.ts";
import type { Cuts, Excerpts } from "../../model/wire/history.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { LongText } from "../ui/LongText.tsx";
import { count } from "../ui/wording.ts";

function Column({ title, excerpts: { first, more } }: { title: string; excerpts: Excerpts }) {
  return (
    <div className="min-w-0 space-y-2">
      <h3 className="font-medium">{title}</h3>
      {first.map(({ path, text }) => (
        <div key={path}>
          <p className="truncate pb-1 text-faint text-xs">{path}</p>
          <LongText label={`${title}: ${path}`} text={text} />
        </div>
      ))}
      {more > 0 && <p className="text-faint text-xs">And {count(more, "more file")}, which History shows.</p>}
    </div>
  );
}

interface Props {
  cuts: Cuts;
  onOutside(): void;
  onWhole(receipts: ReceiptId[]): void;
  onClose(): void;
}

export function CutsDialog({ cuts: { removed, written, whole }, onOutside, onWhole, onClose }: Props) {
  const choosing = (choice: () => void) => () => {
    onClose();
    choice();
  };
  const otherWay = whole
    ? `Undoing both takes back ${count(whole.length, "whole change")}, inside the fence too.`
    : "To put the removed text back, undo that in History.";
  return (
    <Dialog
      wide
      title="Was text moved out of the fence?"
      description={`If so, undoing only the outside leaves it in neither place. ${otherWay}`}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button onClick={choosing(onOutside)}>Undo only the outside</Button>
          {whole && (
            <Button variant="primary" onClick={choosing(() => onWhole(whole))}>
              Undo both
            </Button>
          )}
        </>
      }
    >
      <div className="grid grid-cols-2 gap-x-3">
        <Column title="Removed, and not put back" excerpts={removed} />
        <Column title="Written outside" excerpts={written} />
      </div>
    </Dialog>
  );
}
