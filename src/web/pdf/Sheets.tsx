import { useStore } from "zustand";
import type { PageRegion } from "../../model/pdf.ts";
import type { Pointer } from "../../model/pointer.ts";
import { DOCUMENT_DRAG_TYPE } from "../navigation.ts";
import type { RegionPicker } from "../regions/picker.ts";
import { RegionLayer } from "../regions/RegionLayer.tsx";
import { Button } from "../ui/Button.tsx";
import type { Viewer } from "./viewer.ts";

/** What makes an element a handle by which a page or a region is dragged to a board or a chat. */
export const dragging = (pointer: Pointer) => ({
  draggable: true,
  onDragStart: ({ dataTransfer }: DragEvent) => dataTransfer?.setData(DOCUMENT_DRAG_TYPE, JSON.stringify(pointer)),
});

interface SheetsProps {
  viewer: Viewer;
  picker: RegionPicker;
  outlined: PageRegion[];
  onChoose(page: number): void;
}

/** What lies over the pages in sight. pdf.js clears a page's own element whenever it draws it anew. */
export function Sheets({ viewer, picker, outlined, onChoose }: SheetsProps) {
  const { sheets, textless, ambiguous } = useStore(viewer.store);
  const { path, version } = picker;
  return sheets.map(({ page, place, size }) => {
    const scale = place.width / size.width;
    return (
      <div
        key={page}
        data-sheet={page}
        className="pointer-events-none absolute"
        style={{ left: place.x, top: place.y, width: place.width, height: place.height }}
      >
        {!ambiguous.has(page) && <RegionLayer picker={picker} size={size} page={page} />}
        {outlined
          .filter((region) => region.page === page)
          .map(({ box: { x, y, width, height } = { x: 0, y: 0, ...size } }) => (
            <div
              key={`${x} ${y}`}
              className="region-box"
              data-mark="selected"
              style={{ left: x * scale, top: y * scale, width: width * scale, height: height * scale }}
            />
          ))}
        <div className="absolute bottom-full left-0 flex select-none items-center gap-2 whitespace-nowrap pb-0.5">
          <Button
            size="sm"
            variant="ghost"
            hint="Point at this page, or drag it to a board"
            className="pointer-events-auto"
            {...dragging({ kind: "region", path, version, page })}
            onClick={() => onChoose(page)}
          >
            Page {page}
          </Button>
          {textless.has(page) && <span className="text-faint text-xs">No text: an agent gets only its picture</span>}
          {ambiguous.has(page) && (
            <span className="text-faint text-xs">Its rotation or size is not valid, so it has no regions</span>
          )}
        </div>
      </div>
    );
  });
}
