import { Unplug } from "lucide-react";
import { type ComponentType, use } from "preact/compat";
import { EmptyState } from "../ui/EmptyState.tsx";
import { onceServed, useConnectionStatus, whenServed } from "./transport.ts";

type LoadComponent<Props> = () => Promise<{ default: ComponentType<Props> }>;

/** Code that is no part of the first load. */
interface Deferred<Module> {
  /** Once it has come. */
  current?: Module;
  load(): Promise<Module>;
}

const IDLE_MS = 5000;

/** Resolves at the first touch of the mouse or a key, or once the tab has stood for a while. */
const inUse = new Promise((resolve) => {
  for (const name of ["pointermove", "pointerdown", "keydown"])
    globalThis.addEventListener?.(name, resolve, { once: true, capture: true });
  if (globalThis.document) setTimeout(resolve, IDLE_MS);
});

/** With `early` it is fetched as soon as the tab is in use, so that it answers at once, and with the daemon away. */
export function deferred<Module>(load: () => Promise<Module>, { early = false } = {}): Deferred<Module> {
  const keep = async () => {
    part.current = await load();
    return part.current;
  };
  const part: Deferred<Module> = { load: onceServed(() => (part.current ? Promise.resolve(part.current) : keep())) };
  // If this fails, the first use tries again and reports it.
  if (early) inUse.then(() => whenServed(keep)).catch(console.warn);
  return part;
}

/** A component whose code the daemon serves on first use. It needs a `Boundary` or a `Suspense` above it. */
export function onDemand<Props extends object>(load: LoadComponent<Props>, options?: { early: boolean }) {
  const part = deferred(load, options);
  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, it is called once, at the top of a module
  function OnDemand(props: Props) {
    const { default: Loaded } = part.current ?? use(part.load());
    return <Loaded {...props} />;
  }
  return Object.assign(OnDemand, { load: part.load });
}

/** Stands where something has yet to come from the daemon, and says so if that is away. */
export function Waiting() {
  if (useConnectionStatus() !== "offline") return null;
  return (
    <EmptyState icon={Unplug} title="Waiting for the daemon">
      This shows as soon as it is back.
    </EmptyState>
  );
}
