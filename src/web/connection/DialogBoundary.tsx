import { createPortal, type ReactNode, useLayoutEffect } from "preact/compat";
import { Boundary } from "../ui/EmptyState.tsx";
import { handOverFocus } from "../ui/focus.ts";
import { popupHost } from "../ui/popup.ts";
import { Waiting } from "./on-demand.tsx";
import { useConnectionStatus } from "./transport.ts";

/** Holds a dialog that loads on demand. The keys are no longer the page's, though its code has yet to come. */
export function DialogBoundary({ onClose, children }: { onClose(): void; children: ReactNode }) {
  return <Boundary meanwhile={<OnItsWay onClose={onClose} />}>{children}</Boundary>;
}

const showModal = (dialog: HTMLDialogElement | null) => {
  dialog?.showModal();
  return () => dialog?.close();
};

function OnItsWay({ onClose }: { onClose(): void }) {
  const isOffline = useConnectionStatus() === "offline";
  useLayoutEffect(() => void (isOffline || handOverFocus()), [isOffline]);
  if (!isOffline) return null;
  // Outside the view that asked for it, which would take its keys.
  return createPortal(
    <dialog
      ref={showModal}
      aria-label="Waiting for the daemon"
      closedby="any"
      onCancel={onClose}
      className="floating mx-auto mt-[12vh] w-md rounded-xl outline-none backdrop:bg-black/20 dark:backdrop:bg-black/50"
    >
      <div>
        <Waiting />
      </div>
    </dialog>,
    popupHost(),
  );
}
