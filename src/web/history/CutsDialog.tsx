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
    ? `Undo both puts it back, by undoing ${count(whole.length, "whole change")}, with the work inside the fence.`
    : "To put it back, undo its removal in History.";
  return (
    <Dialog
      wide
      title="Was text moved out of the fence?"
      description={`If the two texts below have nothing to do with each other, undo only the outside. If text was moved, that would leave it in neither place. ${otherWay}`}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button onClick={choosing(onOutside)}>Undo only the outside</Button>
          {whole && <Button onClick={choosing(() => onWhole(whole))}>Undo both</Button>}
        </>
      }
    >
      <div className="grid grid-cols-2 gap-x-3">
        <Column title="Removed since the fence went up" excerpts={removed} />
        <Column title="Written outside, and about to go" excerpts={written} />
      </div>
    </Dialog>
  );
}
