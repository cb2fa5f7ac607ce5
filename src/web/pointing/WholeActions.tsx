import { IconButton } from "../ui/Button.tsx";
import { actOn, POINTER_ACTIONS, type PointerSource } from "./actions.ts";

/** For a view's bar: what can be done with the whole document, which `noun` names. */
export function WholeActions({ noun, pointers }: { noun: string; pointers: PointerSource }) {
  return Object.values(POINTER_ACTIONS).map(({ label, icon, act }) => (
    <IconButton
      key={label}
      size="sm"
      icon={icon}
      label={`${label}: the whole ${noun}`}
      onClick={() => actOn(pointers, act)}
    />
  ));
}
