import type { StreamEntry } from "../../../model/wire/drawer.ts";
import { Markdown } from "../../markdown/Markdown.tsx";
import { piecesOf } from "./pieces.ts";

export function Reply({ entry: { text, state } }: { entry: StreamEntry }) {
  const isStreaming = state === "streaming";
  const pieces: [number, string][] = isStreaming ? piecesOf(text) : [[0, text]];
  return (
    <article aria-label="Assistant" aria-busy={isStreaming} className="my-0.5 flex min-w-0 flex-col gap-2">
      {pieces.map(([offset, piece]) => (
        <Markdown key={offset} text={piece} from="" />
      ))}
      {state === "stopped" && <p className="w-fit rounded border px-1.5 text-faint text-xs">Stopped</p>}
    </article>
  );
}
