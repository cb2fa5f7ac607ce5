import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import type { ComponentType } from "react";
import { TrustSettings } from "../extensions/TrustSettings.tsx";
import { Connections } from "../models/Connections.tsx";
import { type Fold, useDrawer } from "../store.ts";
import { Diagnostics } from "./Diagnostics.tsx";
import { Receipts } from "./Receipts.tsx";
import { Tools } from "./Tools.tsx";

function Settings() {
  return (
    <>
      <h2 className="mb-1.5 font-medium">Models</h2>
      <Connections />
      <h2 className="mt-4 mb-1 font-medium">Extensions</h2>
      <TrustSettings />
    </>
  );
}

const FOLDS: Record<Fold, ComponentType> = { Settings, Receipts, Tools, Diagnostics };

export function Folds() {
  const open = useDrawer((state) => state.fold);
  const Content = open && FOLDS[open];
  return (
    <>
      <div className="flex gap-0.5 overflow-hidden border-b px-1.5 pb-1">
        {(Object.keys(FOLDS) as Fold[]).map((fold) => (
          <button
            key={fold}
            type="button"
            aria-expanded={fold === open}
            onClick={() => useDrawer.setState({ fold: fold === open ? undefined : fold })}
            className="flex h-6 items-center gap-0.5 rounded-md pr-1.5 pl-0.5 text-faint text-xs hover:bg-hover aria-expanded:text-ink"
          >
            <ChevronRight size={12} className={clsx(fold === open && "rotate-90")} />
            {fold}
          </button>
        ))}
      </div>
      {Content && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <section aria-label={open} tabIndex={0} className="max-h-[55%] shrink-0 overflow-y-auto border-b p-3">
          <Content />
        </section>
      )}
    </>
  );
}
