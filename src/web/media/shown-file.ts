import { useEffect, useState } from "preact/compat";
import { type DocumentPath, fileName, type Version } from "../../model/document.ts";
import type { OpenedDocument } from "../../model/wire/documents.ts";
import type { Reference } from "../../model/wire/files.ts";
import { followDocument } from "../connection/documents.ts";
import { coalesce, transport } from "../connection/transport.ts";
import { useReference } from "./references.ts";

export const useOwnReference = (path: DocumentPath): Reference | undefined =>
  useReference(path, `./${encodeURIComponent(fileName(path))}`, "url");

export function whyNot(reference: Exclude<Reference, { state: "ready" }>): string {
  if (reference.state === "refused") return reference.message;
  if (reference.state === "missing") return "It has been moved or deleted. Look in the trash, or close this tab.";
  return "It is outside the allowed folders. Allow its folder in Settings.";
}

/** For a document that the browser fetches by itself: where it is, and the version that its regions are in. */
export function useShownFile(path: DocumentPath): { url: string; version: Version } | { problem: string } | undefined {
  const reference = useOwnReference(path);
  const [opened, setOpened] = useState<OpenedDocument>();
  useEffect(() => {
    const refresh = coalesce(async () => setOpened(await followed.open()));
    const followed = followDocument(transport, { path: () => path, changed: refresh, reopen: refresh });
    refresh();
    return followed.close;
  }, [path]);
  if (reference && reference.state !== "ready") return { problem: whyNot(reference) };
  if (opened?.kind === "unreadable") return { problem: opened.failure.message };
  return reference && opened && opened.kind !== "missing" ? { url: reference.url, version: opened.version } : undefined;
}
