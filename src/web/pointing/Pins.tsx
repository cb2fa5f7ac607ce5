import { useSyncExternalStore } from "preact/compat";
import { useShallow } from "zustand/react/shallow";
import { type Box, overlaps } from "../../model/board/geometry.ts";
import type { DocumentPath } from "../../model/document.ts";
import type { Camera } from "../ui/camera.ts";
import { PIN_SIZE, Pin } from "./Pin.tsx";
import { usePointing } from "./store.ts";
import { threadsOn } from "./threads.ts";

interface PinsProps {
  path: DocumentPath;
  camera: Camera;
  boxAround(ids: string[]): Box | undefined;
}

/** On a board or a drawing: a pin for each open thread, at the top right of its cards. It keeps its size at every zoom. */
export function Pins({ path, camera, boxAround }: PinsProps) {
  const threads = usePointing(useShallow(({ queue }) => threadsOn(queue, path)));
  useSyncExternalStore(camera.subscribe, () => threads.length > 0 && JSON.stringify(camera.viewport));
  const sharing = new Map<string, number>();
  return threads.map(({ id, pointer }) => {
    const box = pointer.kind === "cards" ? boxAround(pointer.ids) : undefined;
    if (!box || !overlaps(camera.view(), box)) return null;
    const { x, y, width } = camera.boxOnScreen(box);
    const corner = `${x + width} ${y}`;
    const place = (sharing.get(corner) ?? 0) + 1;
    sharing.set(corner, place);
    // Clear of the corner's own handle.
    const style = { left: x + width - (PIN_SIZE + 2) * place - 10, top: y - PIN_SIZE / 2 };
    return <Pin key={id} id={id} className="border bg-raised" style={style} />;
  });
}
