import { ShieldQuestion, TriangleAlert, X } from "lucide-react";
import { useState } from "preact/compat";
import type { TrustState } from "../../model/wire/drawer.ts";
import { tell, transport } from "../connection/transport.ts";
import { openDocument } from "../navigation.ts";
import { Code } from "../ui/Banner.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { showFailure } from "../ui/toast.ts";
import { count } from "../ui/wording.ts";
import { refreshExtensions, useDrawer } from "./store.ts";

const STATE = { new: "New", changed: "Changed", trusted: "Trusted" };

/** `trust` must stay as it was when the dialog opened, so that a yes covers only what was shown. */
function TrustDialog({ trust: { files, digest }, onClose }: { trust: TrustState; onClose(): void }) {
  function grant() {
    onClose();
    tell("trust.set", { trusted: true, digest }).finally(refreshExtensions);
  }
  return (
    <Dialog
      title="Trust this project's code?"
      description="These files will run as you, and can read, change or send anything that you can. You are asked again when one of them changes."
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Not now</Button>
          <Button variant="primary" onClick={grant}>
            Trust and run
          </Button>
        </>
      }
    >
      <ul className="-mx-1.5">
        {files.map(({ path, state }) => (
          <li key={path}>
            <button
              type="button"
              title="Read this file"
              onClick={() => {
                onClose();
                openDocument(path);
              }}
              className="flex w-full items-baseline gap-3 rounded-md px-1.5 py-1 text-left text-xs hover:bg-hover"
            >
              <span className="wrap-anywhere flex-1 font-mono">{path}</span>
              <span className={state === "trusted" ? "text-faint" : "font-medium"}>{STATE[state]}</span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

function ReviewButton() {
  const [shown, setShown] = useState<TrustState>();
  return (
    <>
      <Button size="sm" onClick={() => transport.request("trust.get", {}).then(setShown, showFailure)}>
        Review
      </Button>
      {shown && <TrustDialog trust={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}

export function TrustSettings() {
  const files = useDrawer((state) => state.extensions?.trust.files) ?? [];
  const trusted = files.filter(({ state }) => state === "trusted").length;
  if (files.length === 0) {
    return (
      <p className="text-faint text-xs">
        None. Add commands and tools in <Code>.pi/extensions</Code>, and agents in <Code>.onlythis/agents</Code>.
      </p>
    );
  }
  return (
    <div className="flex items-center gap-1.5">
      <p className="flex-1 text-faint">
        {trusted} of {count(files.length, "file")} trusted
      </p>
      <ReviewButton />
      {trusted > 0 && (
        <Button size="sm" onClick={() => tell("trust.set", { trusted: false })}>
          Revoke trust
        </Button>
      )}
    </div>
  );
}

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
