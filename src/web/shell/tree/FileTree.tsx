import { clsx } from "clsx";
import { useEffect, useMemo, useRef, useState } from "preact/compat";
import { type DocumentPath, isAtOrUnder } from "../../../model/document.ts";
import { DialogBoundary } from "../../connection/DialogBoundary.tsx";
import { onDemand } from "../../connection/on-demand.tsx";
import { useProject } from "../../connection/project.ts";
import { useActivePath } from "../../layout/store.ts";
import { Button } from "../../ui/Button.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { ContextMenu } from "../../ui/Menu.tsx";
import { scrollToRow, useRowsInSight } from "../../ui/rows.ts";
import { showFailure } from "../../ui/toast.ts";
import { folderAt, handleTreeKey, isWritable, moveEntry, rowMenu } from "./commands.ts";
import { type Row, startCreating, useTree, visibleRows } from "./store.ts";
import { ENTRY_DRAG_TYPE, NewRow, ROW_HEIGHT, rowId, TreeRow } from "./TreeRow.tsx";

const MoveDialog = onDemand(() => import("./MoveDialog.tsx"));

const PADDING = 6;
const topOf = (slot: number) => PADDING + slot * ROW_HEIGHT;

const endMoving = () => useTree.setState({ moving: undefined });

export function FileTree() {
  const { listings, open, naming, moving, failure } = useTree();
  const roots = useProject((project) => project.roots);
  const rows = useMemo(() => visibleRows(listings, open, roots), [listings, open, roots]);
  if (failure) return <EmptyState title="The folder cannot be listed">{failure.message}</EmptyState>;
  if (rows.length === 0 && !naming) {
    if (!listings.has("")) return null;
    return (
      <EmptyState title="No files yet" actions={<Button onClick={() => startCreating("page", "")}>New page</Button>}>
        Pages and boards are plain files in this project's folder.
      </EmptyState>
    );
  }
  return (
    <>
      <Rows rows={rows} />

      {moving !== undefined && (
        <DialogBoundary onClose={endMoving}>
          <MoveDialog path={moving} onClose={endMoving} />
        </DialogBoundary>
      )}
    </>
  );
}

function Rows({ rows }: { rows: Row[] }) {
  const { cursor, naming } = useTree();
  const activePath = useActivePath();
  const scroller = useRef<HTMLDivElement>(null);
  const menuRow = useRef<Row>(undefined);
  const [dropFolder, setDropFolder] = useState<DocumentPath>();
  const cursorAt = useMemo(() => rows.findIndex(({ path }) => path === cursor), [rows, cursor]);

  // The row for a new entry takes a slot of its own, first in its folder.
  const creating = naming && "create" in naming ? naming : undefined;
  const newSlot = creating ? rows.findIndex(({ path }) => path === creating.folder) + 1 : -1;
  const heldSlot = creating ? newSlot : cursorAt;
  const count = rows.length + (creating ? 1 : 0);
  const inSight = useRowsInSight(scroller, count, ROW_HEIGHT);
  // The row that has the cursor, or a name being typed, must outlive a scroll.
  const slots = [...new Set([...inSight, heldSlot])].filter((slot) => slot >= 0).sort((a, b) => a - b);
  const held = heldSlot < 0 ? undefined : (creating ?? cursor);
  // biome-ignore lint/correctness/useExhaustiveDependencies: scroll when the cursor moves, not when rows appear above it
  useEffect(() => {
    if (held !== undefined) scrollToRow(scroller.current, topOf(heldSlot) - PADDING, ROW_HEIGHT + 2 * PADDING);
  }, [held]);

  const rowAt = ({ target }: Event): Row | undefined =>
    target instanceof Element ? rows[Number(target.closest<HTMLElement>("[data-row]")?.dataset.row)] : undefined;

  const drop = (event: DragEvent) => {
    setDropFolder(undefined);
    const path = event.dataTransfer?.getData(ENTRY_DRAG_TYPE);
    const folder = folderAt(rowAt(event));
    if (path && !isAtOrUnder(folder, path)) moveEntry(path, folder).catch(showFailure);
  };

  return (
    <ContextMenu items={() => rowMenu(menuRow.current)}>
      <div
        ref={scroller}
        role="tree"
        aria-label="Files"
        aria-activedescendant={cursorAt >= 0 && !creating ? rowId(cursorAt) : undefined}
        tabIndex={0}
        className={clsx("group relative h-full overflow-y-auto outline-none", dropFolder === "" && "bg-selected/10")}
        onKeyDown={(event) => handleTreeKey(event, rows, cursorAt)}
        onContextMenu={(event) => {
          const isByKey = event.button !== 2 && event.target === event.currentTarget;
          menuRow.current = isByKey ? rows[cursorAt] : rowAt(event);
          if (menuRow.current) useTree.setState({ cursor: menuRow.current.path });
        }}
        onDragOver={(event) => {
          const folder = folderAt(rowAt(event));
          if (!event.dataTransfer?.types.includes(ENTRY_DRAG_TYPE) || !isWritable(folder)) return;
          event.preventDefault();
          setDropFolder(folder);
        }}
        onDragLeave={() => setDropFolder(undefined)}
        onDrop={drop}
      >
        <div role="none" style={{ height: topOf(count + 2) }} />
        {slots.map((slot) => {
          if (creating && slot === newSlot) {
            const depth = (rows[slot - 1]?.depth ?? -1) + 1;
            return (
              <NewRow key="/new" kind={creating.create} folder={creating.folder} top={topOf(slot)} depth={depth} />
            );
          }
          const index = creating && slot > newSlot ? slot - 1 : slot;
          const row = rows[index];
          if (!row) return null;
          return (
            <TreeRow
              key={row.path}
              row={row}
              index={index}
              top={topOf(slot)}
              isActive={row.path === activePath}
              isDropTarget={!!dropFolder && isAtOrUnder(row.path, dropFolder)}
            />
          );
        })}
      </div>
    </ContextMenu>
  );
}
