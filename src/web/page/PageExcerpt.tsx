import { useEffect, useRef } from "react";
import type { DocumentPath } from "../../model/document.ts";
import { renderExcerpt } from "../markdown/excerpt.ts";

/** A page, or the part that `subpath` names (`#Heading`, `#^block`), read-only and live. */
export function PageExcerpt({ path, subpath }: { path: DocumentPath; subpath?: string }) {
  const host = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!host.current) return;
    const shown = new AbortController();
    host.current.replaceChildren();
    renderExcerpt(host.current, subpath, { from: path, signal: shown.signal, within: [path + (subpath ?? "")] });
    return () => shown.abort();
  }, [path, subpath]);

  return <div ref={host} />;
}
