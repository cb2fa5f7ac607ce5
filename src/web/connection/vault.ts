import type { DocumentPath } from "../../model/document.ts";
import type { VaultSettings } from "../../model/wire/files.ts";
import { stopAll, transport, whenOnline } from "./transport.ts";

/** Tells the settings of the Obsidian vault that a document is in, or null outside one, and again when they change. */
export function followVault(path: DocumentPath, listener: (settings: VaultSettings | null) => void): () => void {
  let isWanted = true;
  const ask = () =>
    transport.request("vault.settings", { path }).then((settings) => isWanted && listener(settings), console.warn);
  return stopAll(
    whenOnline(ask),
    transport.on("media.changed", ({ paths }) => paths.some((each) => each.endsWith(".obsidian/app.json")) && ask()),
    () => {
      isWanted = false;
    },
  );
}
