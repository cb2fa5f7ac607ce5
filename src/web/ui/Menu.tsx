import { DropdownMenu } from "radix-ui";
import type { ReactElement } from "react";
import { MENU_CLASS, type MenuEntry, MenuItems, useMenuChoice } from "./menu-items.tsx";

export type { MenuEntry, MenuItem } from "./menu-items.tsx";

const kit = { Item: DropdownMenu.Item, Separator: DropdownMenu.Separator };

interface MenuProps {
  /** A function is called when the menu opens. */
  items: MenuEntry[] | (() => MenuEntry[]);
  align?: "start" | "center" | "end";
  /** The button that opens it. */
  children: ReactElement;
}

export function Menu({ items, align = "start", children }: MenuProps) {
  const { choose, onCloseAutoFocus } = useMenuChoice();
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={MENU_CLASS}
          onCloseAutoFocus={onCloseAutoFocus}
        >
          <MenuItems kit={kit} items={items} choose={choose} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
