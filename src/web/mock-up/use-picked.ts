import { useEffect, useEffectEvent, useRef, useState } from "preact/compat";
import { useStore } from "zustand";
import type { Pointer } from "../../model/pointer.ts";
import type { Picked, Sandbox } from "./sandbox.ts";
import { elementAround } from "./use-marks.ts";

/** `sandbox` is the one in which its handle holds. It has none once its element is gone. */
export type Selection = Picked & { sandbox?: Sandbox };

export interface Picking {
  selection?: Selection;
  /** Takes turns with the picks before it. With no element to go to, the selection stays. */
  pick(find: (now: Selection | undefined) => Promise<Picked | undefined> | undefined): void;
  clear(): void;
  /** The selection once every pick under way has its answer. */
  settled(): Promise<Selection | undefined>;
}

/** The element that is exactly this passage, if it is on show. */
export async function pickPassage(
  sandbox: Sandbox,
  pointer: Pointer,
  scrollsToIt = false,
): Promise<Picked | undefined> {
  const element = await elementAround(sandbox, pointer);
  return element?.isExact ? sandbox.pick("find", element.handle, scrollsToIt) : undefined;
}

/** The picked element. When the file changes, it is found again by its passage, and never by its looks (P9). */
export function usePicking(sandbox: Sandbox): Picking {
  const [selection, setSelection] = useState<Selection>();
  const latest = useRef(Promise.resolve(selection));
  const loads = useStore(sandbox.state, (state) => state.loads);

  function change(next: (now: Selection | undefined) => Promise<Selection | undefined>): void {
    latest.current = latest.current.then(next);
    void latest.current.then(setSelection);
  }

  const findAgain = useEffectEvent(() =>
    change(async (now) => {
      if (!now?.sandbox) return now;
      const found = now.made === undefined ? await pickPassage(sandbox, now.pointer) : undefined;
      return found ? { ...found, sandbox } : { ...now, sandbox: undefined };
    }),
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: each sandbox counts its own loads.
  useEffect(() => void (loads > 0 && findAgain()), [sandbox, loads]);

  return {
    selection,
    pick: (find) =>
      change(async (now) => {
        const found = await find(now?.sandbox === sandbox ? now : undefined);
        return found ? { ...found, sandbox } : now;
      }),
    clear: () => change(async () => undefined),
    settled: () => latest.current,
  };
}
