import { clsx } from "clsx";
import { Ban, Check, LoaderCircle, Square } from "lucide-react";
import type { Pointer } from "../../../model/pointer.ts";
import type { ToolEntry } from "../../../model/wire/drawer.ts";
import { openPointer } from "../../navigation.ts";
import { Quoted } from "../../ui/LongText.tsx";

const ICONS = { running: LoaderCircle, done: Check, refused: Ban, stopped: Square };

function placeOf(pointer: Pointer): string {
  switch (pointer.kind) {
    case "whole":
      return pointer.path;
    case "section":
      return `${pointer.path} › ${pointer.heading.at(-1)}`;
    case "passage":
      return `${pointer.path}:${pointer.from.line}`;
    case "cards":
      return `${pointer.path} › ${pointer.ids.join(", ")}`;
  }
}

export function ToolRow({ entry: { name, target, state, summary, input, output, citations } }: { entry: ToolEntry }) {
  const Icon = ICONS[state];
  const isRefused = state === "refused";
  return (
    <details aria-label={`Tool ${name}`} className="group text-xs">
      <summary className="-mx-1 cursor-default list-none rounded px-1 py-0.5 hover:bg-hover">
        <span className="flex items-center gap-1.5">
          <Icon
            size={13}
            className={clsx(
              isRefused ? "text-danger" : "text-faint",
              state === "running" && "motion-safe:animate-spin",
            )}
          />
          <span className="max-w-1/2 shrink-0 truncate font-medium text-muted">{name}</span>
          <span className="flex-1 truncate text-faint">{target}</span>
          {!isRefused && (
            <span className="max-w-2/5 truncate text-faint">{state === "stopped" ? "Stopped" : summary}</span>
          )}
        </span>
        {isRefused && (
          <span className="wrap-anywhere ml-[19px] line-clamp-2 text-danger group-open:line-clamp-none">{summary}</span>
        )}
      </summary>
      <div className="mt-1 mb-1.5 ml-[19px] flex flex-col gap-1.5">
        {citations.length > 0 && (
          <ul aria-label="Citations">
            {citations.map((pointer) => (
              <li key={JSON.stringify(pointer)}>
                <button
                  type="button"
                  className="max-w-full truncate text-selected hover:underline"
                  onClick={() => openPointer(pointer)}
                >
                  {placeOf(pointer)}
                </button>
              </li>
            ))}
          </ul>
        )}
        {input !== "{}" && <Quoted label="Input">{input}</Quoted>}
        {output && <Quoted label="Result">{output}</Quoted>}
      </div>
    </details>
  );
}
