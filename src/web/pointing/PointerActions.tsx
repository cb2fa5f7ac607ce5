import { PencilLine } from "lucide-react";
import { useState } from "react";
import { Button, IconButton, keepFocus, Tooltip } from "../ui/Button.tsx";
import { Input } from "../ui/form.tsx";
import { actOn, addToChat, POINTER_ACTIONS, type PointerSource } from "./actions.ts";

const { add, link, fence, fenceWrites } = POINTER_ACTIONS;

/** A bare row of buttons: the view that shows it supplies the border, and keeps it mounted while the note has focus. */
export function PointerActions({ pointers }: { pointers: PointerSource }) {
  const [note, setNote] = useState<string | null>(null);
  const send = () => {
    void actOn(pointers, (found) => addToChat(found, note ?? undefined));
    setNote(null);
  };

  return (
    <div className="flex items-center gap-0.5 font-sans text-sm">
      {note !== null && (
        <Input
          autoFocus
          aria-label="Note for the agent"
          placeholder="A note, such as “shorten this”"
          className="mr-0.5 w-56"
          value={note}
          onChange={(event) => setNote(event.target.value)}
          onKeyDown={(event) => {
            event.stopPropagation();
            if (event.nativeEvent.isComposing) return;
            if (event.key === "Enter") send();
            if (event.key === "Escape") setNote(null);
          }}
        />
      )}
      <Tooltip side="top" label="Queue this for your agent" shortcut={note === null ? add.shortcut : "Enter"}>
        <Button variant="accent" icon={add.icon} onMouseDown={keepFocus} onClick={send}>
          {add.label}
        </Button>
      </Tooltip>
      {note === null && (
        <>
          <IconButton
            side="top"
            label="Add a note"
            icon={PencilLine}
            onClick={() => setNote("")}
            onMouseDown={keepFocus}
          />
          {[link, fence, fenceWrites].map(({ act, ...look }) => (
            <IconButton
              key={look.label}
              side="top"
              {...look}
              onMouseDown={keepFocus}
              onClick={() => actOn(pointers, act)}
            />
          ))}
        </>
      )}
    </div>
  );
}
