import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { LongText } from "../ui/LongText.tsx";
import type { OverlapQuestion } from "./undo.ts";

export default function OverlapDialog({ overlaps, answer }: OverlapQuestion) {
  return (
    <Dialog
      wide
      title="Later work overlaps this change"
      description="Nothing has been undone. You can bring the older text back all the same, as a new change that can be undone too."
      onClose={() => answer(false)}
      actions={
        <>
          <Button onClick={() => answer(false)}>Keep what is there</Button>
          <Button variant="primary" onClick={() => answer(true)}>
            Restore the older text
          </Button>
        </>
      }
    >
      <div className="space-y-4">
        {overlaps.map(({ path, older, current }, place) => {
          const key = `${place}`;
          return (
            <div key={key} className="grid grid-cols-2 gap-x-3">
              <h3 className="col-span-2 truncate font-medium">{path}</h3>
              {Object.entries({ "There now": current, "The older text": older }).map(([label, text]) => (
                <div key={label} className="min-w-0">
                  <p className="py-1 text-faint text-xs">{label}</p>
                  <LongText label={label} text={text || "(nothing)"} />
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </Dialog>
  );
}
