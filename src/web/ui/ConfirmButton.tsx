import { useState } from "react";
import { Button } from "./Button.tsx";
import { Dialog } from "./Dialog.tsx";

interface ConfirmButtonProps {
  label: string;
  question: string;
  consequence: string;
  disabled?: boolean;
  onConfirm(): void;
}

/** For the few actions that cannot be undone. */
export function ConfirmButton({ label, question, consequence, disabled, onConfirm }: ConfirmButtonProps) {
  const [isAsking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const confirm = () => {
    close();
    onConfirm();
  };
  return (
    <>
      <Button disabled={disabled} onClick={() => setAsking(true)}>
        {label}…
      </Button>
      <Dialog
        open={isAsking}
        title={question}
        description={consequence}
        onClose={close}
        actions={
          <>
            <Button onClick={close}>Cancel</Button>
            <Button variant="danger" onClick={confirm}>
              {label}
            </Button>
          </>
        }
      />
    </>
  );
}
