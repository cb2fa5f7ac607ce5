import type { Loss } from "../../model/wire/attention.ts";

/** Which part of a kept place is gone, with the words that stood there. */
export function LossNote({ loss: { what, words }, name }: { loss: Loss; name?: string }) {
  return (
    <div role="alert" className="min-w-0 space-y-1 text-xs">
      <p className="text-danger">
        {name && <b className="font-medium">{name}: </b>}
        {what}
      </p>
      {words && (
        <blockquote className="wrap-anywhere line-clamp-3 whitespace-pre-line border-l-2 pl-2 text-muted">
          {words.replace(/\n\s*\n/g, "\n")}
        </blockquote>
      )}
    </div>
  );
}
