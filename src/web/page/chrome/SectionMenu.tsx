import { Ellipsis } from "lucide-react";
import { pointerMenuItems } from "../../pointing/commands.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { Menu } from "../../ui/Menu.tsx";
import type { PageEditor } from "../page-editor.ts";
import { sectionPointers } from "../pointers.ts";

/** Add to chat, Copy link and Only this, for the section whose heading starts at `at`. */
export function SectionMenu({ editor, at, className }: { editor: PageEditor; at: number; className?: string }) {
  return (
    <Menu items={() => pointerMenuItems(() => sectionPointers(editor, at))}>
      <IconButton size="sm" label="Point at this section" icon={Ellipsis} className={className} />
    </Menu>
  );
}
