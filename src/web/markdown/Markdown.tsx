import { memo, useEffect, useEffectEvent, useLayoutEffect, useRef } from "preact/compat";
import type { DocumentPath } from "../../model/document.ts";
import { previewLinksIn } from "./hover.ts";
import { renderExcerpt, renderMarkdown } from "./render.ts";

interface MarkdownProps {
  text: string;
  /** The document that relative links start from; `""` is the project. */
  from: DocumentPath;
  onToggleTask?(newText: string): void;
}

/** Rendered Markdown, in the font size of its parent. */
export const Markdown = memo(function Markdown({ text, from, onToggleTask }: MarkdownProps) {
  const host = useRef<HTMLDivElement>(null);
  const toggle = useEffectEvent((newText: string) => onToggleTask?.(newText));
  const canToggle = onToggleTask !== undefined;

  useLayoutEffect(() => {
    if (!host.current) return;
    const shown = new AbortController();
    const context = {
      from,
      signal: shown.signal,
      onToggleTask: canToggle ? (next: string) => toggle(next) : undefined,
    };
    renderMarkdown(host.current, text, context);
    previewLinksIn(host.current, context);
    return () => shown.abort();
  }, [text, from, canToggle]);

  return <div ref={host} />;
});

/** A page, or the part that `subpath` names (`#Heading`, `#^block`), read-only and live. */
export function PageExcerpt({ path, subpath }: { path: DocumentPath; subpath?: string }) {
  const host = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!host.current) return;
    const shown = new AbortController();
    host.current.replaceChildren();
    renderExcerpt(host.current, subpath, { from: path, signal: shown.signal, within: [path + (subpath ?? "")] });
    previewLinksIn(host.current, { from: path, signal: shown.signal });
    return () => shown.abort();
  }, [path, subpath]);

  return <div ref={host} />;
}
