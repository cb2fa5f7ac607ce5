import { clsx } from "clsx";
import { TriangleAlert } from "lucide-react";
import { useState } from "preact/compat";
import { fileName } from "../../model/document.ts";
import type { DescribedPointer } from "../../model/wire/attention.ts";
import { tell } from "../connection/transport.ts";
import { openPointer } from "../navigation.ts";
import { Banner } from "../ui/Banner.tsx";
import { Button, Tooltip } from "../ui/Button.tsx";
import { QuietSelect } from "../ui/form.tsx";
import { conversationName } from "../ui/wording.ts";
import { liftFence, STRENGTHS, switchFence } from "./actions.ts";
import { LossNote } from "./LossNote.tsx";
import { hintOf, POINTER_ICONS } from "./pointer-look.ts";
import { useLighting, usePointing } from "./store.ts";

const SHOWN_AT_FIRST = 4;

/** Part of the first load, so that no document shows before the fence does. */
export function FenceBanner() {
  const { pointers, lost, writesOnly = false, conversation } = usePointing((pointing) => pointing.fence);
  const [isWhole, setWhole] = useState(false);
  const lift = (
    <Button hint="Let agents use the whole project again" size="sm" onClick={liftFence}>
      Lift the fence
    </Button>
  );
  if (lost) {
    return (
      <Banner label="Fence" icon={TriangleAlert} tone="danger" actions={lift}>
        <b className="font-medium">Agents are waiting for you.</b> The record of the fence was lost, and one may have
        been up. Set it again with Only this, or lift it.
      </Banner>
    );
  }
  if (pointers.length === 0) return null;
  const shown = isWhole ? pointers : pointers.slice(0, SHOWN_AT_FIRST);
  const [own, other] = writesOnly ? [STRENGTHS[1], STRENGTHS[0]] : STRENGTHS;
  const actions = (
    <>
      <Whom />
      <Button
        hint={`Let agents ${other.means}`}
        size="sm"
        variant="ghost"
        icon={other.icon}
        onClick={({ detail }) => detail > 1 || switchFence(other.writesOnly)}
      >
        Switch to {other.label}
      </Button>
      {lift}
    </>
  );
  return (
    <Banner label="Fence" icon={own.icon} tone="accent" actions={actions}>
      <div className="flex max-h-32 flex-wrap items-center gap-x-1.5 gap-y-1 overflow-y-auto">
        <b className="font-medium text-accent">{own.label}.</b>
        <span className="text-muted">
          {conversation ? "One conversation" : "Connected agents"}{" "}
          {writesOnly ? "may change only" : `${conversation ? "is" : "are"} fenced to`}
        </span>
        {shown.map((described) => (
          <FencedPlace key={described.link} {...described} />
        ))}
        {shown.length < pointers.length && (
          <Button size="sm" variant="ghost" onClick={() => setWhole(true)}>
            and {pointers.length - shown.length} more
          </Button>
        )}
        {pointers.map(
          ({ link, pointer, loss }) => loss && <LossNote key={link} loss={loss} file={fileName(pointer.path)} />,
        )}
        {conversation && (
          <p className="w-full text-muted text-xs">
            The others are free. A new or cleared chat of {conversation.client} is fenced too, also after this one ends.
          </p>
        )}
        <Unheard />
      </div>
    </Banner>
  );
}

/** A client whose hooks are off passes the fence with its own tools, and nothing else would say so (P10). */
function Unheard() {
  const connected = usePointing(({ queue }) => queue.conversations);
  const chosen = usePointing(({ fence }) => fence.conversation);
  const silent = connected.filter(({ id, heard = [] }) => heard.length === 0 && (!chosen || chosen.id === id));
  if (silent.length === 0) return null;
  return (
    <p className="w-full text-muted text-xs">
      No hook has been heard from {[...new Set(silent.map(({ client }) => client))].join(" or ")}, so the fence may bind
      only the onlythis tools there. The Queue panel says what to do.
    </p>
  );
}

/** Whom the fence binds. With nobody connected, there is nobody to choose. */
function Whom() {
  const connected = usePointing(({ queue }) => queue.conversations);
  const chosen = usePointing(({ fence }) => fence.conversation);
  const hasEnded = chosen && !connected.some(({ id }) => id === chosen.id);
  if (connected.length === 0 && !chosen) return null;
  return (
    <QuietSelect
      aria-label="The fence binds"
      className="max-w-56"
      value={chosen?.id ?? ""}
      onChange={({ currentTarget }) => tell("fence.narrow", { conversation: currentTarget.value || null })}
    >
      <option value="">For every agent</option>
      {connected.map((each) => (
        <option key={each.id} value={each.id}>
          For {conversationName(each)}
        </option>
      ))}
      {hasEnded && <option value={chosen.id}>Ended: {conversationName(chosen)}</option>}
    </QuietSelect>
  );
}

function FencedPlace(described: DescribedPointer) {
  const { pointer, label, failure, loss } = described;
  const Icon = POINTER_ICONS[pointer.kind];
  return (
    <Tooltip label={loss?.what ?? failure?.message ?? `Show it in ${pointer.path}`}>
      <button
        type="button"
        onClick={() => openPointer(pointer)}
        {...useLighting(failure ? [] : [pointer])}
        className="flex h-6 max-w-64 items-center gap-1.5 rounded-md border border-accent/25 bg-surface px-1.5 text-xs hover:border-accent"
      >
        <Icon size={12} className="text-accent" />
        <span className={clsx("max-w-40 shrink-0 truncate font-medium", failure && "line-through")}>{label}</span>
        <span className="truncate text-faint">{failure ? "gone" : hintOf(described)}</span>
      </button>
    </Tooltip>
  );
}
