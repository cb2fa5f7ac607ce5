import { Unplug } from "lucide-react";
import { type ComponentType, lazy } from "react";
import { EmptyState } from "../ui/EmptyState.tsx";
import { IS_EMBEDDED, untilOnline, useConnectionStatus } from "./transport.ts";

/** A component whose code the daemon serves on first use. It waits for the daemon: a browser never retries an import. */
export const onDemand = <Props,>(load: () => Promise<{ default: ComponentType<Props> }>) =>
  lazy(IS_EMBEDDED ? load : () => untilOnline().then(load));

/** Stands where something has yet to come from the daemon, and says so if that is away. */
export function Waiting() {
  if (useConnectionStatus() !== "offline") return null;
  return (
    <EmptyState icon={Unplug} title="Waiting for the daemon">
      This shows as soon as it is back.
    </EmptyState>
  );
}
