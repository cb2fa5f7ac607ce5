import { Check, Minus, ShieldCheck, ShieldHalf, ShieldOff } from "lucide-react";
import { protectionsOf } from "../../model/protections.ts";
import type { Conversation } from "../../model/receipt.ts";
import { useProject } from "../connection/project.ts";
import { Code } from "../ui/Banner.tsx";

/** Which of a client's hooks have been heard (P10). It opens to what each one holds, and how to mend the rest. */
export function Protections({ conversation }: { conversation: Conversation }) {
  const command = useProject((project) => project.command);
  const { protections, advice } = protectionsOf(conversation, command) ?? {};
  if (!protections) return null;
  const live = protections.filter(({ isLive }) => isLive).length;
  const [Icon, summary] =
    live === 0
      ? [ShieldOff, "No hooks heard"]
      : live < protections.length
        ? [ShieldHalf, `${live} of ${protections.length} hooks heard`]
        : [ShieldCheck, "All hooks live"];
  return (
    <details aria-label="Protections" className="text-muted text-xs">
      <summary className="flex h-5 w-fit cursor-pointer items-center gap-1 text-faint hover:text-ink">
        <Icon size={12} />
        {summary}
      </summary>
      <div className="space-y-1 pr-2 pb-1.5">
        {protections.map(({ hook, says, isLive }) => (
          <p key={hook} className="flex gap-1">
            {isLive ? <Check size={12} className="mt-0.5" /> : <Minus size={12} className="mt-0.5 text-faint" />}
            <span>
              <b className="font-medium">{isLive ? "Live:" : "Not heard:"}</b> {says}
            </span>
          </p>
        ))}
        {advice && <p>{advice.split("`").map((part, place) => (place % 2 ? <Code key={part}>{part}</Code> : part))}</p>}
      </div>
    </details>
  );
}
