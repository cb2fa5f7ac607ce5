import { clsx } from "clsx";
import type { Loss } from "../../model/wire/attention.ts";

/** Which part of a kept place is gone, with the words that stood there. Given its `file`, it takes one line. */
export function LossNote({ loss: { what, words }, file }: { loss: Loss; file?: string }) {
  return (
    <div role="alert" className={clsx("text-xs", file ? "flex w-full min-w-0 gap-2" : "space-y-1")}>
      <p className="shrink-0 text-danger">
        {file && <b className="font-medium">{file}: </b>}
        {what}
      </p>
      {words && (
        <blockquote
          title={words}
          className={clsx(
            "border-l-2 pl-2 text-muted",
            file ? "truncate" : "wrap-anywhere line-clamp-3 whitespace-pre-line",
          )}
        >
          {words.replace(/\n\s*\n/g, "\n")}
        </blockquote>
      )}
    </div>
  );
}
