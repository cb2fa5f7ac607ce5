import { CircleAlert, Columns2 } from "lucide-react";
import { type ComponentType, Fragment, type ReactNode, useEffect } from "preact/compat";
import { onDemand, Waiting } from "../connection/on-demand.tsx";
import { useAnswer } from "../connection/transport.ts";
import { type KindLook, lookOf } from "../kinds.ts";
import { enterPane } from "../layout/caret.ts";
import type { Pane } from "../layout/layout.ts";
import { useSides } from "../layout/sides.ts";
import { useLayout } from "../layout/store.ts";
import { openDocument, type ViewProps } from "../navigation.ts";
import { IconButton } from "../ui/Button.tsx";
import { Boundary, EmptyState } from "../ui/EmptyState.tsx";
import { Resizer } from "../ui/Resizer.tsx";
import { ACTIONS, buttonFor } from "./actions.ts";
import { TabStrip } from "./TabStrip.tsx";

const VIEWS: Record<KindLook["view"], ComponentType<ViewProps> & { load(): Promise<unknown> }> = {
  text: onDemand(() => import("../page/PageView.tsx")),
  picture: onDemand(() => import("../regions/PictureView.tsx")),
  media: onDemand(() => import("../media/MediaView.tsx")),
  "mock-up": onDemand(() => import("../mock-up/MockUpView.tsx")),
  board: onDemand(() => import("../board/BoardView.tsx")),
  changes: onDemand(() => import("../changes/ChangesView.tsx")),
  pdf: onDemand(() => import("../pdf/PdfView.tsx")),
  drawing: onDemand(() => import("../drawing/DrawingView.tsx")),
};

/** If this fails, the pane says so. */
export const loadViewOf = (path: string): void => void VIEWS[lookOf(path).view].load().catch(console.warn);

const BAR_CLASS = "isolate flex h-10 shrink-0 items-center gap-1 border-b px-1.5";

/** `start` and `end` go at the two ends of the row of tabs. */
export function Panes({ start, end }: { start: ReactNode; end: ReactNode }) {
  const { panes, active } = useLayout();
  const split = useSides((sides) => sides.split);
  if (panes.length === 0) {
    return (
      <div className="flex min-w-0 flex-1 flex-col">
        <div className={BAR_CLASS}>
          {start}
          <span className="flex-1" />
          {end}
        </div>
        <DefaultBoard />
      </div>
    );
  }
  const isSplit = panes.length > 1;
  return panes.map((pane, place) => {
    const name = !isSplit ? "Document" : place === 0 ? "Left pane" : "Right pane";
    const activate = () => enterPane(pane.id);
    return (
      <Fragment key={pane.id}>
        {place > 0 && (
          <Resizer
            label="Width of the left pane"
            value={split}
            min={20}
            max={80}
            perPixel={(line) => 100 / (line.parentElement?.clientWidth ?? innerWidth)}
            onChange={(split) => useSides.setState({ split })}
          />
        )}
        <section
          aria-label={name}
          data-pane={pane.id}
          onPointerDownCapture={activate}
          onFocusCapture={activate}
          className="flex min-w-0 basis-0 flex-col"
          style={{ flexGrow: place === 0 ? split : 100 - split }}
        >
          <div className={BAR_CLASS}>
            {place === 0 && start}
            <TabStrip pane={pane} active={pane.id === active} label={isSplit ? `${name} tabs` : "Tabs"} />
            {!isSplit && <IconButton icon={Columns2} className="max-sm:hidden" {...buttonFor(ACTIONS.split)} />}
            {place === panes.length - 1 && end}
          </div>
          <DocumentView key={pane.current} pane={pane} active={pane.id === active} />
        </section>
      </Fragment>
    );
  });
}

function DocumentView({ pane: { id, current, reveal }, active }: { pane: Pane; active: boolean }) {
  const View = VIEWS[lookOf(current).view];
  return (
    <div data-document={current} className="relative isolate min-h-0 flex-1 overflow-hidden">
      <Boundary meanwhile={<Waiting />}>
        <View pane={id} path={current} active={active} reveal={reveal} />
      </Boundary>
    </div>
  );
}

/** Opens the default board, since nothing else is open. */
function DefaultBoard() {
  const { value, failure } = useAnswer("board.default", {});
  useEffect(() => {
    if (value) openDocument(value.path);
  }, [value]);
  if (!failure) return <Waiting />;
  return (
    <EmptyState icon={CircleAlert} title="The project's board could not be opened">
      {failure.message}
    </EmptyState>
  );
}
