import { Command as Primitive } from "cmdk";
import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from "preact/compat";
import { Dialog } from "./Dialog.tsx";

interface PickerProps extends Omit<ComponentProps<typeof Primitive>, "title"> {
  title: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  onClose(): void;
  onGone?(): void;
  /** Shown when no item matches. */
  empty: ReactNode;
  foot?: ReactNode;
}

/** A field over a list that narrows as the person types. */
export function Picker({
  title,
  placeholder,
  query,
  onQuery,
  onClose,
  onGone,
  empty,
  foot,
  children,
  ...rest
}: PickerProps) {
  return (
    <Dialog bare wide title={title} onClose={onClose} onGone={onGone}>
      <Primitive
        label={title}
        loop
        shouldFilter={false}
        vimBindings={false}
        className="flex min-h-0 flex-col"
        {...rest}
      >
        <Primitive.Input
          value={query}
          onValueChange={onQuery}
          placeholder={placeholder}
          className="h-12 shrink-0 border-b px-4 text-[15px] outline-none placeholder:text-faint"
        />
        <Primitive.Empty className="px-4 pt-6 pb-3 text-center text-faint">{empty}</Primitive.Empty>
        <Primitive.List className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5">{children}</Primitive.List>
      </Primitive>
      {foot && <div className="flex min-h-8 shrink-0 items-center gap-4 border-t px-4 text-faint text-xs">{foot}</div>}
    </Dialog>
  );
}

export function PickerItem(props: ComponentProps<typeof Primitive.Item>) {
  return (
    <Primitive.Item
      className="flex h-8 select-none items-center gap-2 rounded-md px-2.5 aria-selected:bg-hover"
      {...props}
    />
  );
}

export interface Choice {
  icon: LucideIcon;
  title: string;
  detail: string;
  choose(withMod: boolean): unknown;
}

interface ChoicePickerProps extends PickerProps {
  choices: Choice[];
  /** False while they still answer an earlier query. */
  isCurrent: boolean;
}

/** A picker whose choices come from the daemon. */
export function ChoicePicker({ choices, isCurrent, onQuery, ...rest }: ChoicePickerProps) {
  const [place, setPlace] = useState(0);

  // Enter may come before the answer to the last letter, and must not choose what matched the letters before it.
  const earlyEnter = useRef<{ withMod: boolean }>(undefined);
  useEffect(() => {
    if (!isCurrent || !earlyEnter.current) return;
    choices[0]?.choose(earlyEnter.current.withMod);
    earlyEnter.current = undefined;
  });

  return (
    <Picker
      {...rest}
      onQuery={(text) => {
        onQuery(text);
        setPlace(0);
      }}
      value={`${place}`}
      onValueChange={(chosen) => setPlace(Number(chosen) || 0)}
      onKeyDown={(event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        const withMod = event.ctrlKey || event.metaKey;
        if (isCurrent) choices[place]?.choose(withMod);
        else earlyEnter.current = { withMod };
      }}
    >
      {choices.map((choice, at) => {
        const value = `${at}`;
        return (
          <PickerItem key={value} value={value} onSelect={() => choice.choose(false)}>
            <choice.icon size={14} className="text-faint" />
            <span className="max-w-full shrink-0 truncate">{choice.title}</span>
            <span className="truncate text-faint text-xs">{choice.detail}</span>
          </PickerItem>
        );
      })}
    </Picker>
  );
}
