import { Download, File, FileQuestion } from "lucide-react";
import { useState } from "preact/compat";
import { mediaKindOf } from "../../model/board/card.ts";
import { fileName } from "../../model/document.ts";
import { Waiting } from "../connection/on-demand.tsx";
import type { ViewProps } from "../navigation.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { printBytes } from "../ui/wording.ts";
import { useOwnReference, whyNot } from "./shown-file.ts";

export default function MediaView({ path }: ViewProps) {
  const name = fileName(path);
  const reference = useOwnReference(path);
  if (!reference) return <Waiting />;
  if (reference.state !== "ready") {
    return (
      <EmptyState icon={FileQuestion} title={`${name} cannot be shown`}>
        {whyNot(reference)}
      </EmptyState>
    );
  }
  return (
    <div className="flex h-full flex-col bg-panel">
      <div className="flex min-h-0 flex-1 items-center justify-center p-6">
        <Player key={reference.url} name={name} url={reference.url} />
      </div>
      <div className="flex h-12 shrink-0 items-center justify-center gap-3 px-16 text-faint text-xs">
        <span className="truncate">
          {name} · {printBytes(reference.size)}
        </span>
        <a href={reference.url} download={name} className="flex items-center gap-1 text-ink hover:underline">
          <Download size={13} /> Download
        </a>
      </div>
    </div>
  );
}

function Player({ name, url }: { name: string; url: string }) {
  const [hasFailed, setFailed] = useState(false);
  const kind = mediaKindOf(name);
  const shared = { src: url, onError: () => setFailed(true), className: "max-h-full max-w-full rounded-md" };
  if (hasFailed || !kind) {
    return (
      <EmptyState icon={File} title="There is no preview of this file">
        Download it to open it in another program.
      </EmptyState>
    );
  }
  if (kind === "image") return <img alt={name} {...shared} />;
  const Media = kind === "video" ? "video" : "audio";
  return <Media aria-label={name} controls preload="metadata" {...shared} />;
}
