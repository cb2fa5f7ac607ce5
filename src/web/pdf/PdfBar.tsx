import { ChevronDown, ChevronUp, Download, Minus, MoveHorizontal, Plus, Search, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "preact/compat";
import { useStore } from "zustand";
import { IconButton } from "../ui/Button.tsx";
import { useCommands } from "../ui/commands.ts";
import { Input } from "../ui/form.tsx";
import type { Viewer } from "./viewer.ts";

interface PdfBarProps {
  viewer: Viewer;
  active: boolean;
  download: { url: string; name: string };
  children: ReactNode;
}

export function PdfBar({ viewer, active, download, children }: PdfBarProps) {
  /** Counts the times that find was asked for, each of which puts the caret in its field. */
  const [finds, setFinds] = useState(0);
  const buttons = [
    { id: "pdf.find", title: "Find in this PDF", shortcut: "Mod+F", icon: Search, run: () => setFinds(finds + 1) },
    { id: "pdf.zoomOut", title: "Zoom out", shortcut: "-", icon: Minus, run: viewer.zoomOut },
    { id: "pdf.zoomIn", title: "Zoom in", shortcut: "=", icon: Plus, run: viewer.zoomIn },
    { id: "pdf.fit", title: "Fit the width", shortcut: "Shift+1", icon: MoveHorizontal, run: () => viewer.fit() },
  ];
  useCommands(buttons, active);
  const endFind = () => {
    setFinds(0);
    viewer.scroller.focus();
  };
  return (
    <div role="toolbar" aria-label="PDF" className="flex shrink-0 flex-wrap items-center gap-0.5 border-b px-2 py-1">
      <PageField viewer={viewer} />
      {children}
      <span className="flex-1" />
      {finds > 0 && <Find viewer={viewer} asked={finds} onEnd={endFind} />}
      {buttons.map(({ id, title, run, ...look }) => (
        <IconButton key={id} label={title} {...look} onClick={run} />
      ))}
      <a
        href={download.url}
        download={download.name}
        aria-label="Download"
        title="Download"
        className="flex size-7 items-center justify-center rounded-md text-faint hover:bg-hover hover:text-ink"
      >
        <Download size={15} />
      </a>
    </div>
  );
}

function PageField({ viewer }: { viewer: Viewer }) {
  const page = useStore(viewer.store, (state) => state.page);
  const pageCount = useStore(viewer.store, (state) => state.pageCount);
  const [typed, setTyped] = useState<string>();
  return (
    <span className="mr-2 flex items-center gap-1.5 whitespace-nowrap text-faint text-xs">
      <Input
        aria-label="Page"
        inputMode="numeric"
        className="w-14 text-right"
        value={typed ?? page}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onChange={({ currentTarget }) => setTyped(currentTarget.value)}
        onBlur={() => setTyped(undefined)}
        onKeyDown={({ key }) => {
          const wanted = Number.parseInt(typed ?? "", 10);
          if (key === "Enter" && wanted > 0) viewer.show({ page: Math.min(wanted, pageCount) });
          if (key === "Enter" || key === "Escape") viewer.scroller.focus();
        }}
      />
      {pageCount > 0 && `of ${pageCount}`}
    </span>
  );
}

function Find({ viewer, asked, onEnd }: { viewer: Viewer; asked: number; onEnd(): void }) {
  const field = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const matches = useStore(viewer.store, (state) => state.matches);
  const isOpen = useStore(viewer.store, (state) => state.pageCount > 0);
  useEffect(() => {
    if (asked > 0) field.current?.select();
    field.current?.focus();
  }, [asked]);
  useEffect(() => {
    if (isOpen) viewer.find(query);
  }, [viewer, query, isOpen]);
  useEffect(() => () => viewer.find(""), [viewer]);
  const found = matches?.total ? `${matches.current} of ${matches.total}` : matches?.isPending ? "…" : "No matches";
  return (
    <search className="mr-2 flex items-center gap-0.5">
      <span role="status" className="mr-1.5 whitespace-nowrap text-faint text-xs">
        {query && matches && found}
      </span>
      <Input
        ref={field}
        aria-label="Find"
        placeholder="Find"
        className="w-40"
        value={query}
        onChange={({ currentTarget }) => setQuery(currentTarget.value)}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") viewer.find(query, shiftKey ? -1 : 1);
          if (key === "Escape") onEnd();
        }}
      />
      <IconButton
        label="Previous match"
        shortcut="Shift+Enter"
        icon={ChevronUp}
        onClick={() => viewer.find(query, -1)}
      />
      <IconButton label="Next match" shortcut="Enter" icon={ChevronDown} onClick={() => viewer.find(query, 1)} />
      <IconButton label="Close find" shortcut="Escape" icon={X} onClick={onEnd} />
    </search>
  );
}
