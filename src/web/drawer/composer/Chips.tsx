import { clsx } from "clsx";
import { AtSign, X } from "lucide-react";
import { fileName } from "../../../model/document.ts";
import type { Chip } from "../../../model/wire/drawer.ts";
import { openPointer } from "../../navigation.ts";
import { STRENGTHS } from "../../pointing/actions.ts";
import { useLighting } from "../../pointing/store.ts";
import { Tooltip } from "../../ui/Button.tsx";
import { addChips, configure, focusComposer, setChips } from "../actions.ts";
import { chipKey, useDrawer } from "../store.ts";
import { useOffers } from "./completions.ts";

const PILL = "inline-flex h-5.5 shrink-0 items-center gap-0.5 rounded-md px-1.25 text-xs disabled:opacity-45";
const OFFER = `${PILL} border border-dashed text-faint enabled:hover:bg-hover enabled:hover:text-ink`;

function Offer({ label, hint, chips }: { label: string; hint: string; chips: Chip[] }) {
  const attached = useDrawer((state) => state.chips).map(chipKey);
  const fresh = chips.filter((chip) => !attached.includes(chipKey(chip)));
  const lighting = useLighting(fresh.map(({ pointer }) => pointer));
  return (
    <Tooltip label={hint} side="top">
      <button
        type="button"
        className={OFFER}
        disabled={fresh.length === 0}
        onClick={() => {
          addChips(fresh);
          focusComposer();
        }}
        {...lighting}
      >
        {label}
      </button>
    </Tooltip>
  );
}

export function Chips({ onMention }: { onMention(): void }) {
  const chips = useDrawer((state) => state.chips);
  const isFenced = useDrawer((state) => state.settings.fence !== null);
  const { page, selection, queue } = useOffers();
  const fence = [chips, selection, page].find(({ length }) => length > 0);

  const boundsOnlyWrites = useDrawer((state) => state.settings.writesOnly === true);
  const isOn = (writesOnly: boolean) => isFenced && writesOnly === boundsOnlyWrites;

  function toggleFence(writesOnly: boolean) {
    if (!isFenced && fence) setChips(fence);
    configure({ fence: isOn(writesOnly) ? null : (fence ?? null), writesOnly });
  }

  return (
    <div className="flex flex-col gap-1.5 px-2 pt-2">
      <div className="flex flex-wrap gap-1">
        <Offer label="This page" hint="Attach the open document" chips={page} />
        <Offer label="Selection" hint="Attach what is selected" chips={selection} />
        <Offer
          label={queue.length > 0 ? `Queue ${queue.length}` : "Queue"}
          hint="Attach what you queued"
          chips={queue}
        />
        <Tooltip label="Attach a document" shortcut="@" side="top">
          <button type="button" aria-label="Attach a document" className={OFFER} onClick={onMention}>
            <AtSign size={11} />
          </button>
        </Tooltip>
        <span className="ml-auto flex gap-0.5">
          {STRENGTHS.map(({ label, icon: Icon, means, writesOnly }) => (
            <Tooltip
              key={label}
              label={`From now on, this chat may use its chips and ${means}.${writesOnly ? "" : " The model keeps what it read earlier."}`}
              side="top"
            >
              <button
                type="button"
                aria-pressed={isOn(writesOnly)}
                disabled={!fence}
                onClick={() => toggleFence(writesOnly)}
                className={clsx(
                  PILL,
                  "gap-1",
                  isOn(writesOnly) ? "bg-accent text-on-accent" : "text-muted hover:bg-hover",
                )}
              >
                <Icon size={12} />
                {label}
              </button>
            </Tooltip>
          ))}
        </span>
      </div>
      {chips.length > 0 && (
        <ul aria-label="Attached" className="flex max-h-24 flex-wrap gap-1 overflow-y-auto">
          {chips.map((chip) => (
            <li key={chipKey(chip)} className="flex min-w-0">
              <ChipView
                chip={chip}
                onRemove={
                  isFenced && chips.length === 1 ? undefined : () => setChips(chips.filter((other) => other !== chip))
                }
              />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** In the accent colour, because the agent gets it. */
export function ChipView({ chip, onRemove }: { chip: Chip; onRemove?(): void }) {
  const { pointer, queued, loss } = chip;
  // The file may have been renamed since the chip got its label.
  const label = pointer.kind === "whole" && !queued ? fileName(pointer.path) : chip.label;
  return (
    <span className="inline-flex h-5.5 min-w-0 max-w-full items-center rounded-md bg-accent-soft text-accent text-xs">
      <button
        type="button"
        title={loss || queued?.note || pointer.path}
        onClick={() => openPointer(pointer, { focus: false })}
        className={clsx("h-full truncate rounded-md px-1.5", loss && "text-danger")}
        {...useLighting([pointer])}
      >
        {label}
      </button>
      {onRemove && (
        <button
          type="button"
          aria-label={`Remove ${label}`}
          onClick={onRemove}
          className="-ml-1 h-full rounded-md px-1"
        >
          <X size={12} />
        </button>
      )}
    </span>
  );
}
