import { ContextMenu as Primitive } from "radix-ui";
import type { ReactElement } from "react";
import { MENU_CLASS, type MenuEntry, MenuItems, useMenuChoice } from "./menu-items.tsx";

const kit = { Item: Primitive.Item, Separator: Primitive.Separator };

interface ContextMenuProps {
  /** A function is called when the menu opens. */
  items: MenuEntry[] | (() => MenuEntry[]);
  /** The element that takes the right click. */
  children: ReactElement;
}

export function ContextMenu({ items, children }: ContextMenuProps) {
  const { choose, onCloseAutoFocus } = useMenuChoice();
  return (
    <Primitive.Root modal={false}>
      <Primitive.Trigger asChild>{children}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content collisionPadding={8} className={MENU_CLASS} onCloseAutoFocus={onCloseAutoFocus}>
          <MenuItems kit={kit} items={items} choose={choose} />
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
