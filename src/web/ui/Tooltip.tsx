import { Tooltip as Primitive } from "radix-ui";
import type { ReactElement } from "react";
import { printShortcut } from "./commands.ts";

export interface TooltipProps {
  label: string;
  shortcut?: string;
  side?: "top" | "right" | "bottom" | "left";
  children: ReactElement;
}

export function Tooltip({ label, shortcut, side = "bottom", children }: TooltipProps) {
  return (
    <Primitive.Provider delayDuration={450} disableHoverableContent>
      <Primitive.Root>
        {/* Focus that a closing menu or dialog hands back to its button is no reason to explain the button. */}
        <Primitive.Trigger asChild onFocus={(event) => event.relatedTarget ?? event.preventDefault()}>
          {children}
        </Primitive.Trigger>
        <Primitive.Portal>
          <Primitive.Content
            side={side}
            sideOffset={6}
            collisionPadding={8}
            className="floating wrap-anywhere pointer-events-none z-70 flex max-w-80 gap-2 rounded-md px-2 py-1 text-xs"
          >
            {label}
            {shortcut && <Shortcut keys={shortcut} />}
          </Primitive.Content>
        </Primitive.Portal>
      </Primitive.Root>
    </Primitive.Provider>
  );
}

export function Shortcut({ keys }: { keys: string }) {
  return <kbd className="shrink-0 font-sans text-faint text-xs">{printShortcut(keys)}</kbd>;
}
