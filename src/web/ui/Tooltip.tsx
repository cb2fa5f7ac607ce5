import { createPortal, type ReactElement, useEffect, useId, useLayoutEffect, useRef, useState } from "preact/compat";
import { Slot } from "radix-ui";
import { printShortcut } from "./commands.ts";
import { keepBeside, popupHost, type Side } from "./popup.ts";

export interface TooltipProps {
  label: string;
  shortcut?: string;
  side?: Side;
  children: ReactElement;
}

const DELAY_MS = 450;

export function Tooltip({ children, ...rest }: TooltipProps) {
  const id = useId();
  const [asked, setAsked] = useState<{ anchor: Element; delay: number }>();
  /** A press or a key has put it away, until the mouse comes again. */
  const isSpent = useRef(false);
  const hide = () => setAsked(undefined);
  return (
    <>
      <Slot.Root
        aria-describedby={asked && id}
        onPointerMove={({ currentTarget, pointerType, buttons }) => {
          if (pointerType === "touch" || buttons > 0 || isSpent.current) return;
          // It would cover the button's own menu.
          if (currentTarget.ariaHasPopup && currentTarget.ariaExpanded === "true") return;
          isSpent.current = true;
          setAsked({ anchor: currentTarget, delay: DELAY_MS });
        }}
        onPointerLeave={() => {
          isSpent.current = false;
          hide();
        }}
        // Preact renames an element's `onFocus` and `onBlur`, so under those names these would replace the child's own.
        onFocusIn={({ currentTarget, target, relatedTarget }) => {
          // Focus that a closing menu or dialog hands back to its button is no reason to explain the button.
          const isTabbedTo =
            relatedTarget instanceof Element &&
            !relatedTarget.closest("[role=menu]") &&
            (target as Element).matches(":focus-visible");
          if (isTabbedTo) setAsked({ anchor: currentTarget, delay: 0 });
        }}
        onFocusOut={hide}
        onClick={hide}
      >
        {children}
      </Slot.Root>
      {asked && <Tip id={id} {...rest} {...asked} onDismiss={hide} />}
    </>
  );
}

type TipProps = Omit<TooltipProps, "children"> & { id: string; anchor: Element; delay: number; onDismiss(): void };

function Tip({ id, label, shortcut, side = "bottom", anchor, delay, onDismiss }: TipProps) {
  const tip = useRef<HTMLDivElement>(null);
  const [isDue, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), delay);
    return () => clearTimeout(timer);
  }, [delay]);
  useEffect(() => {
    const listening = new AbortController();
    for (const name of ["pointerdown", "keydown", "wheel"])
      window.addEventListener(name, onDismiss, { capture: true, passive: true, signal: listening.signal });
    return () => listening.abort();
  }, [onDismiss]);
  useLayoutEffect(() => {
    if (!isDue || !tip.current) return;
    return keepBeside(tip.current, () => anchor.getBoundingClientRect(), { side, align: "center", gap: 6 });
  }, [isDue, anchor, side]);
  if (!isDue) return null;
  return createPortal(
    <div
      ref={tip}
      id={id}
      role="tooltip"
      className="floating wrap-anywhere pointer-events-none fixed z-70 flex w-max max-w-80 gap-2 overflow-hidden rounded-md px-2 py-1 text-xs"
    >
      {label}
      {shortcut && <Shortcut keys={shortcut} />}
    </div>,
    popupHost(),
  );
}

export function Shortcut({ keys }: { keys: string }) {
  return <kbd className="shrink-0 font-sans text-faint text-xs">{printShortcut(keys)}</kbd>;
}
