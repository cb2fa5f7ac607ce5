import { ShieldQuestion, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../../ui/IconButton.tsx";
import { useDrawer } from "../store.ts";
import { ReviewButton } from "./ReviewButton.tsx";

/** Code that is waiting to be trusted, and extensions that do not work. */
export function ExtensionNotices() {
  const extensions = useDrawer((state) => state.extensions);
  const [dismissed, setDismissed] = useState<string>();
  if (!extensions) return null;
  const { trust, problems } = extensions;
  const isWaiting = trust.files.length > 0 && !trust.trusted;
  const identity = JSON.stringify([trust.digest, isWaiting, problems]);
  if ((!isWaiting && problems.length === 0) || dismissed === identity) return null;
  return (
    <div className="flex max-h-40 shrink-0 items-start gap-1 overflow-y-auto border-b py-1.5 pr-1.5 pl-3 text-xs">
      <div className="min-w-0 flex-1">
        {isWaiting && (
          <div className="flex items-center gap-2">
            <ShieldQuestion size={14} className="text-faint" />
            <p className="flex-1 text-muted">
              {trust.files.every(({ state }) => state === "new")
                ? "This project has code that is not trusted yet."
                : "Extension code has changed since you trusted it."}
            </p>
            <ReviewButton />
          </div>
        )}
        {problems.map(({ source, message }) => (
          <div key={source + message} role="alert" className="flex gap-2 py-1">
            <TriangleAlert size={14} className="mt-px text-danger" />
            <p className="wrap-anywhere min-w-0 text-muted">
              <span className="font-medium text-ink">{source}</span>: {message}
            </p>
          </div>
        ))}
      </div>
      <IconButton label="Dismiss" size="sm" icon={X} onClick={() => setDismissed(identity)} />
    </div>
  );
}
