import { FileWarning, GripVertical } from "lucide-react";
import { createPortal, useCallback, useEffect, useState } from "preact/compat";
import { useStore } from "zustand";
import { fileName } from "../../model/document.ts";
import type { PageRegion } from "../../model/pdf.ts";
import type { RegionPointer } from "../../model/pointer.ts";
import { describeRegion } from "../../model/region.ts";
import { Waiting } from "../connection/on-demand.tsx";
import { transport } from "../connection/transport.ts";
import { useShownFile } from "../media/shown-file.ts";
import type { ViewProps } from "../navigation.ts";
import { usePointerCommands } from "../pointing/actions.ts";
import { PointerActions } from "../pointing/PointerActions.tsx";
import { reportSelection } from "../pointing/panes.ts";
import { useRegionPicker } from "../regions/picker.ts";
import { RegionTools } from "../regions/RegionTools.tsx";
import { useCommands } from "../ui/commands.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { useChosen } from "./chosen.ts";
import { PdfBar } from "./PdfBar.tsx";
import { dragging, Sheets } from "./Sheets.tsx";
import { Viewer } from "./viewer.ts";
import "./pdf.css";

interface Shown extends ViewProps {
  url: string;
  version: string;
}

const Problem = ({ path, children }: { path: string; children: string }) => (
  <EmptyState icon={FileWarning} title={`${fileName(path)} cannot be shown`}>
    {children}
  </EmptyState>
);

export default function PdfView(props: ViewProps) {
  const file = useShownFile(props.path);
  if (!file) return <Waiting />;
  return "problem" in file ? <Problem path={props.path}>{file.problem}</Problem> : <Pages {...props} {...file} />;
}

function Pages(props: Shown) {
  const { path, url, version } = props;
  const [viewer, setViewer] = useState<Viewer>();
  const mount = useCallback((scroller: HTMLDivElement | null) => {
    if (!scroller) return;
    const made = new Viewer(scroller);
    setViewer(made);
    return () => made.close();
  }, []);
  // The browser keeps what an address gave, and the version may be known before the new address is.
  useEffect(() => {
    void viewer?.open(`${url}&version=${version}`, (page) => transport.request("pdf.measure", { path, page }));
  }, [viewer, path, url, version]);
  return (
    <div className="flex h-full flex-col">
      {viewer && <Controls {...props} viewer={viewer} />}
      <div className="relative min-h-0 flex-1">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it. */}
        <div ref={mount} role="document" aria-label={fileName(path)} tabIndex={0} className="pdf-scroller">
          <div className="pdfViewer" />
        </div>
      </div>
    </div>
  );
}

function Controls({ pane, path, active, reveal, url, version, viewer }: Shown & { viewer: Viewer }) {
  const problem = useStore(viewer.store, (state) => state.problem);
  const isOpen = useStore(viewer.store, (state) => state.pageCount > 0);
  const picker = useRegionPicker(path, version);
  const { chosen, choose, flashed } = useChosen(viewer, picker, isOpen ? reveal : undefined);
  const pointerTo = (region: PageRegion): RegionPointer => ({ kind: "region", path, version, ...region });
  const selected = () => (picker.pointer ? picker.pointers() : chosen.map(pointerTo));
  const first = picker.pointer ?? chosen.map(pointerTo)[0];

  useEffect(() => reportSelection(pane, first ?? null), [pane, first]);
  const pageInSight = () => pointerTo({ page: viewer.store.getState().page });
  usePointerCommands(() => (first ? selected() : [pageInSight()]), active && isOpen);
  const letGo = { id: "pdf.letGo", title: "Select nothing", shortcut: "Escape", run: () => choose([]) };
  useCommands([letGo], active && chosen.length > 0);

  return (
    <>
      <PdfBar viewer={viewer} active={active} download={{ url, name: fileName(path) }}>
        <RegionTools picker={picker} active={active} optional />
      </PdfBar>
      {!isOpen && (
        <div className="absolute inset-0 top-10 z-10 bg-surface">
          {problem ? <Problem path={path}>{problem}</Problem> : <Waiting />}
        </div>
      )}
      {createPortal(
        <Sheets viewer={viewer} picker={picker} outlined={flashed ?? chosen} onChoose={(page) => choose([{ page }])} />,
        viewer.scroller,
      )}
      {first && (
        <div
          role="toolbar"
          aria-label="Selection"
          className="floating absolute bottom-3 left-1/2 z-10 flex -translate-x-1/2 items-start p-1"
        >
          <span
            {...dragging(first)}
            title="Drag it to a board"
            className="flex h-7 cursor-grab items-center gap-1 whitespace-nowrap pr-2 text-faint text-xs"
          >
            <GripVertical size={14} />
            {chosen.length > 1 ? `${chosen.length} regions` : first.box ? "Region" : describeRegion(first)}
          </span>
          <PointerActions pointers={selected} />
        </div>
      )}
    </>
  );
}
