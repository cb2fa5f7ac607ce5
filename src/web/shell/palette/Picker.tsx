import { Command } from "cmdk";
import type { ComponentProps, ReactNode } from "react";
import { Dialog } from "../../ui/Dialog.tsx";

interface PickerProps extends Omit<ComponentProps<typeof Command>, "title"> {
  title: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  onClose(): void;
  /** Shown when no item matches. */
  empty: ReactNode;
  foot?: ReactNode;
}

/** A field over a list that narrows as the person types. */
export function Picker({ title, placeholder, query, onQuery, onClose, empty, foot, children, ...rest }: PickerProps) {
  return (
    <Dialog bare wide title={title} onClose={onClose}>
      <Command label={title} loop vimBindings={false} className="flex min-h-0 flex-col" {...rest}>
        <Command.Input
          value={query}
          onValueChange={onQuery}
          placeholder={placeholder}
          className="h-12 shrink-0 border-b px-4 text-[15px] outline-none placeholder:text-faint"
        />
        <Command.Empty className="px-4 pt-6 pb-3 text-center text-faint">{empty}</Command.Empty>
        <Command.List className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5">{children}</Command.List>
      </Command>
      {foot && <div className="flex h-8 shrink-0 items-center gap-4 border-t px-4 text-faint text-xs">{foot}</div>}
    </Dialog>
  );
}

export function PickerItem(props: ComponentProps<typeof Command.Item>) {
  return (
    <Command.Item
      className="flex h-8 select-none items-center gap-2 rounded-md px-2.5 aria-selected:bg-hover"
      {...props}
    />
  );
}
