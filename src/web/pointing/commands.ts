import { Focus, Link, MessageSquarePlus } from "lucide-react";
import type { Pointer } from "../../model/pointer.ts";
import { useCommands } from "../shell/commands.ts";
import type { MenuItem } from "../ui/menu-items.tsx";
import { showFailure } from "../ui/toast.ts";
import { addToChat, copyLink, fenceTo } from "./actions.ts";

/** It may wait, because pointing first saves what the person has typed (P4). */
export type PointerSource = () => Pointer[] | Promise<Pointer[]>;

export const POINTER_ACTIONS = {
  add: { label: "Add to chat", icon: MessageSquarePlus, shortcut: "Mod+Shift+L", act: addToChat },
  link: { label: "Copy link", icon: Link, shortcut: "Mod+Shift+C", act: copyLink },
  fence: { label: "Only this", icon: Focus, shortcut: "Mod+Shift+O", act: fenceTo },
};

export async function actOn(pointers: PointerSource, act: (pointers: Pointer[]) => Promise<void>): Promise<void> {
  try {
    await act(await pointers());
  } catch (error) {
    showFailure(error);
  }
}

export const pointerMenuItems = (pointers: PointerSource): MenuItem[] =>
  Object.values(POINTER_ACTIONS).map(({ label, icon, act }) => ({ label, icon, run: () => actOn(pointers, act) }));

/** Puts the three actions in the palette and on their shortcuts. A view enables it while it is active. */
export function usePointerCommands(pointers: PointerSource, enabled: boolean): void {
  const commands = Object.entries(POINTER_ACTIONS).map(([name, { label, shortcut, act }]) => ({
    id: `pointer.${name}`,
    title: label,
    shortcut,
    run: () => actOn(pointers, act),
  }));
  useCommands(commands, enabled);
}
