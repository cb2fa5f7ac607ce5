import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import { DropdownMenu, ContextMenu as RightClickMenu } from "radix-ui";
import { type ReactElement, useRef } from "react";
import { Shortcut } from "./Button.tsx";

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

// Named one by one: a namespace that is passed whole brings every part of the library into the first load.
const DROPDOWN = {
  Root: DropdownMenu.Root,
  Trigger: DropdownMenu.Trigger,
  Portal: DropdownMenu.Portal,
  Content: DropdownMenu.Content,
  Item: DropdownMenu.Item,
  Separator: DropdownMenu.Separator,
};
const RIGHT_CLICK = {
  Root: RightClickMenu.Root,
  Trigger: RightClickMenu.Trigger,
  Portal: RightClickMenu.Portal,
  Content: RightClickMenu.Content,
  Item: RightClickMenu.Item,
  Separator: RightClickMenu.Separator,
};
type Kit = typeof DROPDOWN | typeof RIGHT_CLICK;

interface MenuProps {
  /** A function is called when the menu opens. */
  items: MenuEntry[] | (() => MenuEntry[]);
  /** The element that opens it. */
  children: ReactElement;
}

export const Menu = ({ align = "start", ...rest }: MenuProps & { align?: "start" | "center" | "end" }) => (
  <AnyMenu kit={DROPDOWN} placement={{ align, sideOffset: 4 }} {...rest} />
);

export const ContextMenu = (props: MenuProps) => <AnyMenu kit={RIGHT_CLICK} {...props} />;

function AnyMenu({ kit, placement, items, children }: MenuProps & { kit: Kit; placement?: object }) {
  const chosen = useRef<MenuItem>(undefined);
  // Only once the menu has let go of the focus, so that the item can move the focus elsewhere.
  const runChosen = () => {
    if (chosen.current) queueMicrotask(chosen.current.run);
    chosen.current = undefined;
  };
  const choose = (item: MenuItem) => {
    chosen.current = item;
  };
  return (
    <kit.Root modal={false}>
      <kit.Trigger asChild>{children}</kit.Trigger>
      <kit.Portal>
        <kit.Content
          {...placement}
          collisionPadding={8}
          className="floating z-60 max-h-(--radix-popper-available-height) min-w-48 max-w-80 overflow-y-auto p-1 text-sm outline-none"
          onCloseAutoFocus={runChosen}
        >
          <MenuItems kit={kit} items={items} choose={choose} />
        </kit.Content>
      </kit.Portal>
    </kit.Root>
  );
}

function MenuItems({ kit, items, choose }: Pick<MenuProps, "items"> & { kit: Kit; choose(item: MenuItem): void }) {
  const entries = (typeof items === "function" ? items() : items).filter((entry) => !!entry);
  return entries.map((entry, place) => {
    const key = `${place}`;
    if (entry === "separator") {
      return <kit.Separator key={key} className="-mx-1 my-1 h-px bg-line first:hidden last:hidden" />;
    }
    return (
      <kit.Item
        key={key}
        disabled={entry.disabled}
        onSelect={() => choose(entry)}
        className={clsx(
          "flex h-7 select-none items-center gap-2 rounded-md px-2 outline-none",
          "data-highlighted:bg-hover data-disabled:opacity-45",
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
      </kit.Item>
    );
  });
}
