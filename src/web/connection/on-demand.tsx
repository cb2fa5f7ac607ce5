import { Unplug } from "lucide-react";
import { type ComponentType, lazy } from "react";
import { EmptyState } from "../ui/EmptyState.tsx";
import { useConnectionStatus, whenServed } from "./transport.ts";

/** A component whose code the daemon serves on first use. */
export const onDemand = <Props,>(load: () => Promise<{ default: ComponentType<Props> }>) =>
  lazy(() => whenServed(load));

/** Stands where something has yet to come from the daemon, and says so if that is away. */
export function Waiting() {
  if (useConnectionStatus() !== "offline") return null;
  return (
    <EmptyState icon={Unplug} title="Waiting for the daemon">
      This shows as soon as it is back.
    </EmptyState>
  );
}
