import { describeLines } from "../../model/pointer.ts";
import { describeRegion } from "../../model/region.ts";
import { shortPath, useProject } from "../connection/project.ts";
import { openPointer } from "../navigation.ts";
import { queueDraft } from "./actions.ts";
import { dropDraft, useDrafts } from "./drafts.ts";
import { RemarkForm } from "./RemarkForm.tsx";
import { useLighting } from "./store.ts";
import { useShown } from "./use-shown.ts";

/** Remarks that were begun and not yet queued. */
export default function Drafts({ keys }: { keys: string[] }) {
  return (
    <ul aria-label="Drafts" className="space-y-1.5 px-2 pt-2">
      {keys.map((key) => (
        <DraftItem key={key} draft={key} />
      ))}
    </ul>
  );
}

function DraftItem({ draft }: { draft: string }) {
  const pointers = useDrafts((drafts) => drafts[draft]?.pointers) ?? [];
  const roots = useProject((project) => project.roots);
  const [pointer] = pointers;
  const part =
    pointer?.kind === "region"
      ? describeRegion(pointer)
      : pointer?.kind === "passage"
        ? describeLines(pointer)
        : pointer?.kind === "section" && pointer.heading.at(-1);
  return (
    <li {...useShown(draft)} {...useLighting(pointers)} className="rounded-lg border border-dashed bg-raised p-1.5">
      <button
        type="button"
        className="block max-w-full truncate px-1 pb-1 text-faint text-xs hover:text-ink"
        onClick={() => pointer && openPointer(pointer)}
      >
        {["Draft", pointer && shortPath(pointer.path, roots), part].filter(Boolean).join(" · ")}
      </button>
      <RemarkForm draft={draft} onSend={() => queueDraft(draft)} onDiscard={() => dropDraft(draft)} />
    </li>
  );
}
