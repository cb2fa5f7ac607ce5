import { clsx } from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useRef, useState } from "preact/compat";
import { Dialog as Primitive } from "radix-ui";
import { Button, IconButton } from "./Button.tsx";
import { focusHolder } from "./focus.ts";
import { popupHost } from "./popup.ts";

interface DialogProps {
  title: string;
  description?: string;
  onClose(): void;
  /** Once it has closed and given the focus back. */
  onGone?(): void;
  /** Buttons for the foot. */
  actions?: ReactNode;
  wide?: boolean;
  /** No head or padding: the title is only for screen readers. */
  bare?: boolean;
  children?: ReactNode;
}

const DOUBLE_CLICK_MS = 500;
const SAME_PLACE = 5;

/** The first half of a double click may open a dialog, and the second must not close it. A pointer's events do not count clicks. */
let press: { event: PointerEvent; isSecond: boolean } | undefined;
function notePress(event: PointerEvent): void {
  const { timeStamp = -Infinity, x = 0, y = 0 } = press?.event ?? {};
  const isSecond = event.timeStamp - timeStamp < DOUBLE_CLICK_MS && Math.hypot(event.x - x, event.y - y) < SAME_PLACE;
  press = { event, isSecond };
}
globalThis.addEventListener?.("pointerdown", notePress, { capture: true });

export function Dialog({ title, description, onClose, onGone, actions, wide, bare, children }: DialogProps) {
  const opener = useRef<Element | null>(null);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal container={popupHost()}>
        <Primitive.Overlay className="fixed inset-0 z-50 bg-black/20 dark:bg-black/50" />
        <Primitive.Content
          {...(description ? {} : { "aria-describedby": undefined })}
          onOpenAutoFocus={() => {
            opener.current = focusHolder();
          }}
          onPointerDownOutside={(event) => press?.isSecond && event.preventDefault()}
          onCloseAutoFocus={() => {
            const isFocusLost = document.activeElement === document.body;
            if (isFocusLost && opener.current instanceof HTMLElement) opener.current.focus();
            onGone?.();
          }}
          className={clsx(
            "floating fixed inset-x-4 top-[12vh] z-50 mx-auto flex max-h-[78vh] flex-col rounded-xl outline-none",
            wide ? "max-w-160" : "max-w-md",
          )}
        >
          <Primitive.Title className={bare ? "sr-only" : "wrap-anywhere px-4 pt-3.5 pr-12 font-semibold text-[15px]"}>
            {title}
          </Primitive.Title>
          {description && (
            <Primitive.Description className="wrap-anywhere px-4 pt-1 text-muted">{description}</Primitive.Description>
          )}
          {bare ? children : <div className="min-h-0 overflow-y-auto p-4 empty:p-2">{children}</div>}
          {actions && <div className="flex justify-end gap-2 border-t px-4 py-3">{actions}</div>}
          {!bare && (
            <Primitive.Close asChild>
              <IconButton label="Close" shortcut="Esc" icon={X} className="absolute top-2.5 right-2.5" />
            </Primitive.Close>
          )}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface ConfirmProps {
  /** Of the button that does it. */
  label: string;
  question: string;
  consequence: string;
  onConfirm(): void;
}

/** For the few actions that cannot be undone. */
export function ConfirmDialog({
  label,
  question,
  consequence,
  onConfirm,
  onClose,
}: ConfirmProps & { onClose(): void }) {
  const confirm = () => {
    onClose();
    onConfirm();
  };
  return (
    <Dialog
      title={question}
      description={consequence}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" onClick={confirm}>
            {label}
          </Button>
        </>
      }
    />
  );
}

export function ConfirmButton({ disabled, ...rest }: ConfirmProps & { disabled?: boolean }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button disabled={disabled} onClick={() => setAsking(true)}>
        {rest.label}…
      </Button>
      {isAsking && <ConfirmDialog {...rest} onClose={() => setAsking(false)} />}
    </>
  );
}
