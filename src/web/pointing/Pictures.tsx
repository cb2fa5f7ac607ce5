import { X } from "lucide-react";
import { useState } from "preact/compat";
import type { Failure } from "../../model/errors.ts";
import type { RemarkPicture } from "../../model/remark.ts";
import { useAnswer } from "../connection/transport.ts";
import { IconButton, keepFocus } from "../ui/Button.tsx";
import { FailureText } from "../ui/form.tsx";

/** A click shows it as large as the panel allows. */
export function Thumbnail({ label, value, failure }: { label: string; value?: string; failure?: Failure }) {
  const [isLarge, setLarge] = useState(false);
  if (!value) return <FailureText failure={failure} />;
  return (
    <button
      type="button"
      title={label}
      className="block min-w-0 max-w-full"
      onMouseDown={keepFocus}
      onClick={() => setLarge(!isLarge)}
    >
      <img src={value} alt={label} className={`max-w-full rounded-sm border ${isLarge ? "" : "max-h-28"}`} />
    </button>
  );
}

export const Kept = ({ id, label }: { id: string; label: string }) => (
  <Thumbnail label={label} {...useAnswer("remark.picture", { id })} />
);

/** The pictures of one message. `onChange` lets the person remove them. */
export default function Pictures({
  pictures,
  onChange,
}: {
  pictures: RemarkPicture[];
  onChange?(left: RemarkPicture[]): void;
}) {
  return (
    <div className="flex flex-wrap items-start gap-1.5">
      {pictures.map(({ id, caption }) => (
        <div key={id ?? caption} className="flex max-w-full items-start">
          {id ? <Kept id={id} label={caption ?? "Pasted picture"} /> : <p className="text-faint text-xs">{caption}</p>}
          {onChange && (
            <IconButton
              size="sm"
              label="Remove this picture"
              icon={X}
              onMouseDown={keepFocus}
              onClick={() => onChange(pictures.filter((other) => other.id !== id))}
            />
          )}
        </div>
      ))}
    </div>
  );
}
