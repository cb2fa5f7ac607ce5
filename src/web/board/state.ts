import type { Box, Point } from "../../model/board/geometry.ts";
import type { Card } from "../../model/board/types.ts";
import type { Failure } from "../../model/errors.ts";
import type { RoutedEdge } from "../../model/paint/edges/router.ts";
import type { Theme } from "../../model/paint/palette.ts";
import type { Viewport } from "../../model/wire/documents.ts";
import type { Marks } from "./scene/scene.ts";
import type { BoardStatus } from "./sync/session.ts";

/** Cards that move as one during a drag. They are painted once, on a canvas of their own. */
interface Lifted {
  cards: Card[];
  edges: RoutedEdge[];
  bounds: Box;
}

/** What a gesture shows before it becomes an edit. `hidden` and `lifted` stay the same objects throughout. */
export interface Preview {
  hidden?: ReadonlySet<string>;
  lifted?: Lifted;
  offset?: Point;
  /** Painted afresh on every frame. */
  cards?: Card[];
  edges?: RoutedEdge[];
  marquee?: Box;
  /** The card that a dragged edge would end on. */
  target?: Box;
  /** Lines, as boxes with no width or no height. */
  guides?: Box[];
}

export interface Editing {
  id: string;
  /** `name` is the label of a frame or an edge, or the title of a card. */
  part: "text" | "name";
  /** A new card that is left empty goes away again. */
  isNew?: boolean;
  /** Where in the text to start. By default, at its end. */
  caret?: number;
}

export interface BoardState {
  status: BoardStatus;
  stuck?: Failure;
  theme: Theme;
  /** Goes up with every change to the board. */
  revision: number;
  /** Cards and edges. */
  selection: ReadonlySet<string>;
  hovered?: string;
  editing?: Editing;
  /** Cards that stay in the DOM wherever the view goes, because they are playing. */
  playing: ReadonlySet<string>;
  /** The cards that are in the DOM. The rest exist only as paint. */
  mounted: Card[];
  marks: Marks;
  preview?: Preview;
  tool: "select" | "pan" | "frame";
  /** Where the camera last came to rest; nothing until the first view is chosen. */
  restingAt?: Viewport;
  isCameraMoving: boolean;
  /** Cards that others have added since the person last looked. */
  arrivals?: { ids: string[]; by?: string };
  /** The outline is open. Each request for it is a new object, which gives it the keyboard again. */
  outline?: object;
  /** The file picker is open: to add a card, or to relink this one. */
  picking?: { relink?: string };
  /** The selection during which the person is pointing at a part of its one picture. */
  pointingIn?: ReadonlySet<string>;
  showsMinimap: boolean;
  snaps: boolean;
}

export const isPointingIn = ({ pointingIn, selection }: BoardState): boolean => pointingIn === selection;

export const NOTHING: ReadonlySet<string> = new Set();

export const FIRST_STATE: BoardState = {
  status: { state: "loading" },
  theme: "light",
  revision: 0,
  selection: NOTHING,
  playing: NOTHING,
  mounted: [],
  marks: new Map(),
  tool: "select",
  isCameraMoving: false,
  showsMinimap: true,
  snaps: true,
};

export type Keys = Pick<MouseEvent, "shiftKey" | "altKey" | "ctrlKey" | "metaKey">;

/** A drag under way. It shows itself through the editor's preview, and edits the board only when it ends. */
export interface Gesture {
  /** `to` is on the board. */
  move(to: Point, keys: Keys): void;
  finish?(): void;
}
