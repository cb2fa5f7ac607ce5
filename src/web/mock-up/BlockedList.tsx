import { ShieldAlert } from "lucide-react";
import { useStore } from "zustand";
import { Button } from "../ui/Button.tsx";
import { blockedIn } from "./blocked.ts";
import type { Sandbox } from "./sandbox.ts";

export function useBlocked(sandbox: Sandbox) {
  return blockedIn(
    sandbox.rendering,
    useStore(sandbox.state, (state) => state.stopped),
  );
}

/** Below the mock-up, which then stays where it is when a line is added. */
export function BlockedList({ sandbox }: { sandbox: Sandbox }) {
  const blocked = useBlocked(sandbox);
  if (blocked.length === 0) return null;
  return (
    <section
      aria-label="Blocked"
      aria-live="polite"
      className="max-h-32 shrink-0 overflow-y-auto border-t py-1 text-xs"
    >
      {blocked.map(({ text, action }) => (
        <p key={text} className="flex min-h-7 items-center gap-2 px-3 text-muted">
          <ShieldAlert size={14} className="text-faint" />
          <span className="wrap-anywhere min-w-0">{text}</span>
          {action && (
            <Button size="sm" hint={action.hint} onClick={action.run}>
              {action.label}
            </Button>
          )}
        </p>
      ))}
    </section>
  );
}
