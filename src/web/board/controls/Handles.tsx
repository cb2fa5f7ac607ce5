import { anchorOf, SIDES, stepOut } from "../../../model/board/edge-route.ts";
import type { Box, Point } from "../../../model/board/geometry.ts";
import type { Card } from "../../../model/board/types.ts";
import type { RoutedEdge } from "../../../model/paint/edges/router.ts";
import { useBoard, useEditor } from "../editor.ts";

/** All on screen. A card smaller than `ROOMY` would be lost under its own handles. */
const ROOMY = 40;
const GRIP = { side: 8, corner: 14 };
const DOT_DISTANCE = 13;

const PULLS = [
  { x: 0, y: -1, cursor: "ns-resize" },
  { x: 0, y: 1, cursor: "ns-resize" },
  { x: -1, y: 0, cursor: "ew-resize" },
  { x: 1, y: 0, cursor: "ew-resize" },
  { x: -1, y: -1, cursor: "nwse-resize" },
  { x: 1, y: 1, cursor: "nwse-resize" },
  { x: 1, y: -1, cursor: "nesw-resize" },
  { x: -1, y: 1, cursor: "nesw-resize" },
];

const at = ({ x, y }: Point) => ({ left: x, top: y });

/** Grips for the hovered card and for a lone selected item. They keep their size at every zoom. */
export function Handles() {
  const editor = useEditor();
  const isStill = useBoard((state) => !state.isCameraMoving && !state.preview && state.tool === "select");
  const hovered = useBoard((state) => state.hovered);
  const selected = useBoard(({ selection }) => (selection.size === 1 ? [...selection][0] : undefined));
  useBoard((state) => state.revision);
  useBoard((state) => state.restingAt);
  if (!isStill || !editor.isWritable) return null;

  const routed = selected === undefined ? undefined : editor.scene.routed(selected);
  const cards = editor.scene.cardsOf(new Set([hovered, selected].filter((id) => id !== undefined)));
  return (
    <>
      {cards.map((card) => (
        <CardHandles key={card.id} card={card} isSelected={card.id === selected} />
      ))}
      {routed && <EdgeHandles {...routed} />}
    </>
  );
}

function CardHandles({ card, isSelected }: { card: Card; isSelected: boolean }) {
  const box = useEditor().camera.boxOnScreen(card);
  if (box.width < ROOMY || box.height < ROOMY / 2) return null;
  // An unselected frame's border is for dragging it.
  const resizes = isSelected || card.type !== "group";
  return (
    <>
      {(resizes ? PULLS : []).map(({ x, y, cursor }) => {
        const grip = x && y ? GRIP.corner : GRIP.side;
        const centre = { x: box.x + (box.width * (1 + x)) / 2, y: box.y + (box.height * (1 + y)) / 2 };
        return (
          <div
            key={`${x} ${y}`}
            className="board-handle"
            data-handle={`resize ${x} ${y}`}
            data-for={card.id}
            data-look={x && y && isSelected ? "square" : undefined}
            style={{ ...at(centre), width: x ? grip : box.width, height: y ? grip : box.height, cursor }}
          />
        );
      })}
      {SIDES.map((side) => (
        <Dot key={side} job={`connect ${side}`} id={card.id} point={stepOut(anchorOf(box, side), side, DOT_DISTANCE)} />
      ))}
    </>
  );
}

const Dot = ({ job, id, point }: { job: string; id: string; point: Point }) => (
  <div className="board-handle" data-handle={job} data-for={id} data-look="dot" style={at(point)} />
);

function EdgeHandles({ edge, route }: RoutedEdge) {
  const { camera } = useEditor();
  return Object.entries({ from: route.start, to: route.end }).map(([end, point]) => (
    <Dot key={end} job={`end ${end}`} id={edge.id} point={camera.toScreen(point)} />
  ));
}

/** The selection box, the guides of a snap and the card that an edge would end on. */
export function GestureMarks() {
  const { camera } = useEditor();
  const marquee = useBoard(({ preview }) => preview?.marquee);
  const target = useBoard(({ preview }) => preview?.target);
  const guides = useBoard(({ preview }) => (preview?.guides?.length ? preview.guides : undefined));
  const placed = (box: Box) => {
    const { x, y, width, height } = camera.boxOnScreen(box);
    return { left: Math.round(x), top: Math.round(y), width: Math.max(1, width), height: Math.max(1, height) };
  };
  return (
    <>
      {marquee && <div className="absolute rounded-xs border border-selected bg-selected/8" style={placed(marquee)} />}
      {target && <div className="absolute rounded-lg outline-2 outline-selected" style={placed(target)} />}
      {guides?.map((guide) => (
        <div key={JSON.stringify(guide)} data-guide className="absolute bg-selected/70" style={placed(guide)} />
      ))}
    </>
  );
}
