import { MoveUpRight, Pencil, SquareDashed, Undo2 } from "lucide-react";
import { IconButton, keepFocus } from "../ui/Button.tsx";
import { useCommands } from "../ui/commands.ts";
import type { RegionPicker } from "./picker.ts";

const TOOLS = [
  { tool: "box", title: "Drag a box", shortcut: "R", icon: SquareDashed },
  { tool: "arrow", title: "Draw an arrow", shortcut: "A", icon: MoveUpRight },
  { tool: "stroke", title: "Draw freehand", shortcut: "D", icon: Pencil },
] as const;

interface RegionToolsProps {
  picker: RegionPicker;
  /** Whether its shortcuts work. */
  active: boolean;
  /** The tool in use can be put down, in a view where the pointer has other work, such as selecting text. */
  optional?: boolean;
}

/** A bare row of buttons, with their commands. */
export function RegionTools({ picker, active, optional }: RegionToolsProps) {
  const { picked, pick, setTool } = picker;
  const tools = TOOLS.map(({ tool, ...look }) => ({
    ...look,
    id: `region.${tool}`,
    pressed: picker.tool === tool,
    run: () => setTool(optional && picker.tool === tool ? undefined : tool),
  }));
  const undo = {
    id: "region.undo",
    title: "Remove the last mark",
    shortcut: "Backspace",
    icon: Undo2,
    pressed: undefined,
    run: () => picked && pick({ ...picked, marks: picked.marks.slice(0, -1) }),
  };
  const buttons = picked?.marks.length ? [...tools, undo] : tools;
  const clear = { id: "region.clear", title: "Let go of the region", shortcut: "Escape", run: () => pick(undefined) };
  useCommands([...buttons, ...(picked ? [clear] : [])], active);
  return buttons.map(({ id, title, run, ...look }) => (
    <IconButton key={id} label={title} {...look} onMouseDown={keepFocus} onClick={run} />
  ));
}
