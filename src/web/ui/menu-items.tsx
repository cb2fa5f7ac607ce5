import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { DropdownMenu } from "radix-ui";
import { useRef } from "react";
import { Shortcut } from "./Shortcut.tsx";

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

export const MENU_CLASS =
  "floating z-60 max-h-(--radix-popper-available-height) min-w-48 max-w-80 overflow-y-auto p-1 text-sm outline-none";

/** Runs the chosen item once its menu has let go of the focus, so that the item can move the focus elsewhere. */
export function useMenuChoice() {
  const chosen = useRef<MenuItem | null>(null);
  return {
    choose(item: MenuItem) {
      chosen.current = item;
    },
    onCloseAutoFocus() {
      const item = chosen.current;
      chosen.current = null;
      if (item) queueMicrotask(item.run);
    },
  };
}

interface MenuItemsProps {
  kit: Pick<typeof DropdownMenu, "Item" | "Separator">;
  items: MenuEntry[] | (() => MenuEntry[]);
  choose(item: MenuItem): void;
}

export function MenuItems({ kit, items, choose }: MenuItemsProps) {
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
