import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { TargetedKeyboardEvent, TargetedMouseEvent } from "preact";
import {
  createPortal,
  flushSync,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "preact/compat";
import { Slot } from "radix-ui";
import type { Box } from "../../model/board/geometry.ts";
import { Shortcut } from "./Button.tsx";
import { type Align, keepBeside, type Placement, popupHost } from "./popup.ts";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
  run(): void;
}

/** A false entry is skipped, so that a list can say `canEdit && {…}`. */
export type MenuEntry = MenuItem | "separator" | false | null | undefined;

interface MenuProps {
  /** A function is called when the menu opens. */
  items: MenuEntry[] | (() => MenuEntry[]);
  /** The element that opens it. */
  children: ReactElement;
}

interface Opening {
  anchor(): Box;
  placement: Placement;
  /** The button that it drops from, which gets the focus back. Without one, what had the focus gets it. */
  button?: HTMLElement;
  byKey?: boolean;
}

export function Menu({ items, children, align = "start" }: MenuProps & { align?: Align }) {
  const id = useId();
  const [opening, setOpening] = useState<Opening>();
  const toggle = (button: HTMLElement, byKey: boolean) => {
    const placement: Placement = { side: "bottom", align, gap: 4 };
    setOpening(opening ? undefined : { anchor: () => button.getBoundingClientRect(), placement, button, byKey });
    if (opening) button.focus();
  };
  return (
    <>
      <Slot.Root
        id={id}
        aria-haspopup="menu"
        aria-expanded={!!opening}
        onPointerDown={(event) => {
          if (event.button !== 0 || event.ctrlKey) return;
          event.preventDefault();
          toggle(event.currentTarget, false);
        }}
        onKeyDown={(event) => {
          if (!["Enter", " ", "ArrowDown"].includes(event.key)) return;
          event.preventDefault();
          toggle(event.currentTarget, true);
        }}
        // A screen reader clicks with neither mouse nor key.
        onClick={({ detail, currentTarget }) => detail === 0 && !opening && toggle(currentTarget, true)}
      >
        {children}
      </Slot.Root>
      {opening && <OpenMenu items={items} opening={opening} onClose={() => setOpening(undefined)} />}
    </>
  );
}

const LONG_PRESS_MS = 700;

export function ContextMenu({ items, children }: MenuProps) {
  const [opening, setOpening] = useState<Opening>();
  const longPress = useRef<ReturnType<typeof setTimeout>>(undefined);
  const letGo = () => clearTimeout(longPress.current);
  const openAt = ({ clientX: x, clientY: y }: MouseEvent) =>
    setOpening({ anchor: () => ({ x, y, width: 0, height: 0 }), placement: { side: "right", align: "start", gap: 2 } });
  return (
    <>
      <Slot.Root
        data-state={opening ? "open" : "closed"}
        style={{ WebkitTouchCallout: "none" }}
        onContextMenu={(event) => {
          letGo();
          if (!event.defaultPrevented) openAt(event);
          event.preventDefault();
        }}
        // Safari sends no `contextmenu` for a finger.
        onPointerDown={(event) => {
          letGo();
          if (event.pointerType !== "mouse" && event.isPrimary && !event.defaultPrevented)
            longPress.current = setTimeout(() => openAt(event), LONG_PRESS_MS);
        }}
        onPointerMove={letGo}
        onPointerUp={letGo}
        onPointerCancel={letGo}
      >
        {children}
      </Slot.Root>
      {opening && <OpenMenu items={items} opening={opening} onClose={() => setOpening(undefined)} />}
    </>
  );
}

const TYPING_PAUSE_MS = 1000;
const DRAG_PIXELS = 8;

const choicesIn = (menu: HTMLElement) => [
  ...menu.querySelectorAll<HTMLElement>("[role=menuitem]:not([aria-disabled])"),
];

/** The choice that a key leads to. Letters typed together spell the start of one, and one letter repeated steps on. */
function choiceFor(menu: HTMLElement, key: string, typed: string): HTMLElement | undefined {
  const choices = choicesIn(menu);
  const at = choices.indexOf(document.activeElement as HTMLElement);
  if (key === "ArrowDown") return choices[(at + 1) % choices.length];
  if (key === "ArrowUp") return choices.at(Math.max(at, 0) - 1);
  if (key === "Home" || key === "PageUp") return choices[0];
  if (key === "End" || key === "PageDown") return choices.at(-1);
  if (key.length > 1) return undefined;
  const start = typed.replace(/^(.)\1+$/, "$1").toLowerCase();
  const from = start.length > 1 ? Math.max(at, 0) : at + 1;
  return [...choices.slice(from), ...choices].find(({ textContent }) =>
    textContent.trimStart().toLowerCase().startsWith(start),
  );
}

function OpenMenu({ items, opening, onClose }: Pick<MenuProps, "items"> & { opening: Opening; onClose(): void }) {
  const menu = useRef<HTMLDivElement>(null);
  const [opener] = useState(() => opening.button ?? document.activeElement);
  const typing = useRef({ text: "", time: 0 });
  const isPressed = useRef(false);
  const dismiss = useEffectEvent(onClose);

  useLayoutEffect(() => {
    const element = menu.current;
    if (!element) return;
    const stop = keepBeside(element, opening.anchor, opening.placement);
    ((opening.byKey && choicesIn(element)[0]) || element).focus({ preventScroll: true });
    return stop;
  }, [opening]);

  useEffect(() => {
    const listening = new AbortController();
    const closeIfOutside = ({ target }: Event) =>
      [menu.current, opening.button].some((part) => target instanceof Node && part?.contains(target)) || dismiss();
    for (const name of ["pointerdown", "focusin"])
      document.addEventListener(name, closeIfOutside, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [opening]);

  /** The item runs once the focus is back, so that it can move the focus elsewhere. */
  function close(chosen?: MenuItem): void {
    if (chosen?.disabled) return;
    flushSync(onClose);
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    // And after the event, which would otherwise reach what the item opens.
    if (chosen) queueMicrotask(chosen.run);
  }

  /** The press that opened the menu may end on an item. In a narrow window one lies under the pointer from the start. */
  function chooseIfDraggedTo({ clientX, clientY, currentTarget }: TargetedMouseEvent<HTMLElement>): void {
    const { x, y } = opening.anchor();
    if (!isPressed.current && Math.hypot(clientX - x, clientY - y) > DRAG_PIXELS) currentTarget.click();
  }

  function takeKey(event: TargetedKeyboardEvent<HTMLElement>): void {
    const { key, timeStamp, target, currentTarget } = event;
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(key)) return;
    event.preventDefault();
    const before = timeStamp - typing.current.time < TYPING_PAUSE_MS ? typing.current.text : "";
    if (key === "Escape") close();
    else if (key === "Enter" || (key === " " && !before)) {
      // The key that opened the menu may still be down.
      if (!event.repeat) (target as HTMLElement).click();
    } else {
      typing.current = { text: key.length === 1 ? before + key : "", time: timeStamp };
      choiceFor(currentTarget, key, typing.current.text)?.focus();
    }
  }

  const entries = (typeof items === "function" ? items() : items).filter((entry) => !!entry);
  return createPortal(
    <div
      ref={menu}
      role="menu"
      aria-labelledby={opening.button?.id}
      tabIndex={-1}
      className="floating pointer-events-auto fixed z-60 w-max min-w-48 max-w-80 overflow-y-auto p-1 text-sm outline-none"
      onKeyDown={takeKey}
      onContextMenu={(event) => event.preventDefault()}
      onPointerDown={() => {
        isPressed.current = true;
      }}
    >
      {entries.map((entry, place) => {
        const key = `${place}`;
        if (entry === "separator") return <hr key={key} className="-mx-1 my-1 first:hidden last:hidden" />;
        const rest = () => menu.current?.focus({ preventScroll: true });
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the menu takes the keys for its items
          <div
            key={key}
            role="menuitem"
            aria-disabled={entry.disabled || undefined}
            tabIndex={-1}
            onClick={() => close(entry)}
            onPointerUp={chooseIfDraggedTo}
            onPointerMove={({ currentTarget }) =>
              entry.disabled ? rest() : currentTarget.focus({ preventScroll: true })
            }
            onPointerLeave={rest}
            className={clsx(
              "flex h-7 select-none items-center gap-2 rounded-md px-2 outline-none",
              entry.disabled ? "opacity-45" : "focus:bg-hover",
              entry.danger && "text-danger",
            )}
          >
            {entry.icon && <entry.icon size={14} className={clsx(!entry.danger && "text-faint")} />}
            <span className="mr-4 flex-1 truncate">{entry.label}</span>
            {entry.shortcut && (
              <span aria-hidden>
                <Shortcut keys={entry.shortcut} />
              </span>
            )}
          </div>
        );
      })}
    </div>,
    popupHost(),
  );
}
