import { useState } from "react";
import { Button } from "./Button.tsx";
import { Dialog } from "./Dialog.tsx";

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
