import { useRef, useState } from "react";
import { type Failure, toFailure } from "../../../model/errors.ts";
import { FailureText, Input } from "../../ui/Input.tsx";

interface NameFieldProps {
  label: string;
  initial?: string;
  submit(name: string): Promise<void>;
  /** `byKey` says that the person ended it from the keyboard, and has not moved the focus themselves. */
  onDone(byKey: boolean): void;
}

/** Takes a name in place. A refused name stays in the field, with the reason beneath it. */
export function NameField({ label, initial = "", submit, onDone }: NameFieldProps) {
  const [failure, setFailure] = useState<Failure>();
  const isEnding = useRef(false);

  const end = async (name: string, byKey: boolean) => {
    if (isEnding.current) return;
    isEnding.current = true;
    try {
      if (name !== "" && name !== initial) await submit(name);
      onDone(byKey);
    } catch (error) {
      isEnding.current = false;
      setFailure(toFailure(error));
    }
  };

  return (
    <div className="relative min-w-0 flex-1">
      <Input
        autoFocus
        aria-label={label}
        aria-invalid={!!failure}
        placeholder={label}
        defaultValue={initial}
        className="-ml-1 h-6! w-full px-1!"
        onFocus={(event) => event.target.select()}
        onChange={() => setFailure(undefined)}
        onClick={(event) => event.stopPropagation()}
        onBlur={(event) => document.hasFocus() && end(failure ? "" : event.target.value.trim(), false)}
        onKeyDown={(event) => {
          event.stopPropagation();
          if (event.nativeEvent.isComposing) return;
          if (event.key === "Enter") void end(event.currentTarget.value.trim(), true);
          if (event.key === "Escape") void end("", true);
        }}
      />
      {failure && (
        <div className="floating absolute top-7 right-1 -left-1 px-2">
          <FailureText failure={failure} />
        </div>
      )}
    </div>
  );
}
