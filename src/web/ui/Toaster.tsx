import { CircleAlert, X } from "lucide-react";
import { useEffect, useState } from "preact/compat";
import { Button, IconButton } from "./Button.tsx";
import { dismissToast, type Toast, useToasts } from "./toast.ts";

/** Mount it once, wherever `toast` may be called. */
export function Toaster() {
  const toasts = useToasts();
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-4 bottom-18 z-70 flex flex-col items-center gap-2"
    >
      {toasts.map((toast) => (
        <ToastRow key={toast.id} {...toast} />
      ))}
    </div>
  );
}

function ToastRow({ id, message, action, isFailure }: Toast) {
  const [isHeld, setHeld] = useState(false);
  const lasts = isFailure ? 12_000 : action ? 8000 : 2500;
  useEffect(() => {
    if (isHeld) return;
    const timer = setTimeout(() => dismissToast(id), lasts);
    return () => clearTimeout(timer);
  }, [id, isHeld, lasts]);

  return (
    <div
      role={isFailure ? "alert" : "status"}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      className="floating pointer-events-auto flex max-w-lg items-center gap-2 py-1.5 pr-1.5 pl-3"
    >
      {isFailure && <CircleAlert size={15} className="text-danger" />}
      <span className="wrap-anywhere min-w-0">{message}</span>
      {action && (
        <Button
          size="sm"
          onClick={() => {
            dismissToast(id);
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      <IconButton size="sm" side="top" label="Dismiss" icon={X} onClick={() => dismissToast(id)} />
    </div>
  );
}
