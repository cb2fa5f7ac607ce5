import type { TrustState } from "../../../model/wire/drawer.ts";
import { openDocument } from "../../shell/navigation.ts";
import { transport } from "../../transport.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { showFailure } from "../../ui/toast.ts";
import { refreshExtensions } from "../store.ts";

const STATE = { new: "New", changed: "Changed", trusted: "Trusted" };

/** `trust` must stay as it was when the dialog opened, so that a yes covers only what was shown. */
export function TrustDialog({ trust: { files, digest }, onClose }: { trust: TrustState; onClose(): void }) {
  function grant() {
    onClose();
    transport.request("trust.set", { trusted: true, digest }).catch(showFailure).finally(refreshExtensions);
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
