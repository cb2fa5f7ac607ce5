import RBush from "rbush";
import { extentOf } from "../board/board.ts";
import { type Box, contains, inflate, overlapOf } from "../board/geometry.ts";
import { type DrawingElement, elementBox, isFrame } from "./element.ts";

/**
 * No element names a marker frame as its own, so it holds what lies wholly inside it. Bound text goes with its
 * container, and is left out where several elements have that id (P2).
 */
export function markerContents(elements: readonly DrawingElement[]): (marker: DrawingElement) => DrawingElement[] {
  if (!elements.some((element) => element.isMarker)) return () => [];
  const byId = Map.groupBy(elements, (element) => element.id);
  const boundTo = Map.groupBy(elements, (element) => element.containerId);
  const free = (boundTo.get(undefined) ?? []).map((element) => ({ element, ...extentOf(elementBox(element)) }));
  const index = new RBush<(typeof free)[number]>().load(free);
  return (marker) => {
    const box = elementBox(marker);
    // The box around a turned marker takes in more than the marker does.
    if (!marker.isMarker || marker.angle !== 0) return [];
    return index
      .search(extentOf(box))
      .filter(({ element }) => element !== marker && contains(box, elementBox(element)))
      .flatMap(({ element }) => [element, ...((byId.get(element.id)?.length === 1 && boundTo.get(element.id)) || [])]);
  };
}

/** For each element, the box of the frame among these that cuts it off, if one does. */
export function clipsAmong(elements: readonly DrawingElement[]): (element: DrawingElement) => Box | undefined {
  const frames = new Map(
    elements.flatMap((each) => (isFrame(each) && each.clips ? [[each.id, elementBox(each)]] : [])),
  );
  return (element) => (isFrame(element) ? undefined : frames.get(element.frameId ?? ""));
}

/** The room that each element takes once its frame has cut it. One that is cut away altogether is left out. */
export function shownBoxes(elements: readonly DrawingElement[]): { element: DrawingElement; box: Box }[] {
  const clipOf = clipsAmong(elements);
  return elements.flatMap((element) => {
    const [whole, clip] = [elementBox(element), clipOf(element)];
    const box = clip && !contains(clip, whole) ? overlapOf(inflate(whole, 1), clip) : whole;
    return box ? { element, box } : [];
  });
}
