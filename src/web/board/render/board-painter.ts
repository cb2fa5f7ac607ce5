import { cardKind } from "../../../model/board/card.ts";
import { type Box, boxOf, inflate, overlaps, type Size } from "../../../model/board/geometry.ts";
import type { Card } from "../../../model/board/types.ts";
import type { DocumentPath } from "../../../model/document.ts";
import { layeredShapes } from "../../../model/paint/board-shapes.ts";
import { CARD_RADIUS } from "../../../model/paint/card-shapes.ts";
import type { RoutedEdge } from "../../../model/paint/edges/router.ts";
import { paintedBoundsOf } from "../../../model/paint/edges/shapes.ts";
import type { Look } from "../../../model/paint/palette.ts";
import type { Shape } from "../../../model/paint/shape.ts";
import { transport } from "../../connection/transport.ts";
import { isHostAccepted, watchHosts } from "../../media/hosts.ts";
import { watchReference } from "../../media/references.ts";
import type { BoardEditor } from "../editor.ts";
import { paintCanvas } from "../paint-canvas.ts";
import type { Mark } from "../scene/scene.ts";
import { paintGround } from "./ground.ts";
import type { BareCards } from "./mounting.ts";
import { groundOf } from "./picture-ground.ts";
import { pictureAt } from "./picture-size.ts";
import { thumbnailOf } from "./thumbnails.ts";

interface PictureHost {
  isWanted(card: Card): boolean;
  /** Without a card, all of them. */
  repaint(card?: Card): void;
}

interface CardFile {
  url?: string;
  isMissing?: boolean;
  cards: Map<string, Card>;
}

/** The pixels of a board's image cards, and which files are lost. Files are looked up when they are first painted. */
export class Pictures {
  readonly #path: DocumentPath;
  readonly #host: PictureHost;
  readonly #files = new Map<string, CardFile>();
  /** Cards whose lines have followed their file to another name. Undefined while that is being asked. */
  readonly #followed = new Map<string, boolean | undefined>();
  /** By URL. Undefined while that is being found, and if it cannot be. */
  readonly #sizes = new Map<string, Size | undefined>();
  readonly #stops: (() => void)[];

  constructor(path: DocumentPath, host: PictureHost) {
    this.#path = path;
    this.#host = host;
    this.#stops = [watchHosts(() => host.repaint())];
  }

  pictureOf(card: Card, zoom: number): ImageBitmap | undefined {
    const url = this.#urlOf(card);
    if (!url) return undefined;
    return thumbnailOf(url, card.width * zoom * window.devicePixelRatio, card, {
      isStillWanted: () => this.#host.isWanted(card),
      onReady: () => this.#host.repaint(card),
    });
  }

  sizeOf(card: Card): Size | undefined {
    const url = this.#urlOf(card);
    if (!url || this.#sizes.has(url)) return this.#sizes.get(url ?? "");
    this.#sizes.set(url, undefined);
    void pictureAt(url).then((picture) => {
      this.#sizes.set(url, picture);
      this.#host.repaint();
    });
    return undefined;
  }

  lossOf(card: Card): string | undefined {
    if (!this.#fileOf(card).isMissing) return undefined;
    const mayFollow = card.subpath !== undefined && cardKind(card) === "code";
    if (mayFollow && !this.#followed.has(card.id)) this.#askWhere(card).catch(console.warn);
    return mayFollow && this.#followed.get(card.id) !== false ? undefined : `Not found: ${card.file}`;
  }

  async #askWhere(card: Card): Promise<void> {
    const { id, file = "", subpath } = card;
    this.#followed.set(id, undefined);
    const code = await transport.request("card.code", { board: this.#path, id, file, subpath });
    this.#followed.set(id, code !== null && !code.loss);
    this.#host.repaint(card);
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }

  #urlOf(card: Card): string | undefined {
    if (card.type === "link") return card.url && isHostAccepted(card.url) ? card.url : undefined;
    return this.#fileOf(card).url;
  }

  #fileOf(card: Card): CardFile {
    const file = this.#files.get(card.file ?? "") ?? this.#watch(card.file ?? "");
    file.cards.set(card.id, card);
    return file;
  }

  #watch(target: string): CardFile {
    const file: CardFile = { cards: new Map() };
    this.#files.set(target, file);
    this.#stops.push(
      watchReference(this.#path, target, "card", (reference) => {
        file.url = reference.state === "ready" ? reference.url : undefined;
        const wasMissing = file.isMissing ?? false;
        file.isMissing = reference.state === "missing";
        for (const card of file.cards.values()) {
          this.#followed.delete(card.id);
          if (file.isMissing !== wasMissing || cardKind(card) === "image") this.#host.repaint(card);
        }
      }),
    );
    return file;
  }
}

/** Several screens of readable cards. */
const MOST_LAYOUTS = 1000;
const CROWD = 80;

function themeColors() {
  const style = getComputedStyle(document.documentElement);
  return { accent: style.getPropertyValue("--color-accent"), selected: style.getPropertyValue("--color-selected") };
}

/** Rings lie outside a card, so they show around the element that is mounted over it too. */
function ringOf(card: Card, mark: Mark, zoom: number, stroke: string): Shape {
  const unit = 1 / Math.min(1, zoom * 1.25);
  const strokeWidth = (mark === "lit" ? 4 : 2) * unit;
  const gap = 2.5 * Math.min(unit, 4) + strokeWidth / 2;
  const dash = mark === "fenced" ? [6 * unit, 4 * unit] : undefined;
  const radius = card.width * zoom < 16 ? 0 : CARD_RADIUS + gap;
  return { type: "box", ...inflate(boxOf(card), gap), radius, stroke, strokeWidth, dash };
}

/** Paints items of a board as its editor has them now: selected, marked, and with the pictures at hand. */
export class BoardPainter {
  readonly #editor: BoardEditor;
  readonly #pictures: Pictures;
  readonly #bare: BareCards;
  readonly #layouts: NonNullable<Look["layouts"]> = new Map();
  #colors = themeColors();

  constructor(editor: BoardEditor, pictures: Pictures, bare: BareCards) {
    this.#editor = editor;
    this.#pictures = pictures;
    this.#bare = bare;
  }

  followTheme(): void {
    this.#colors = themeColors();
  }

  /** The background, and every item that is not being dragged or resized. */
  paintBoard(context: CanvasRenderingContext2D, area: Box, zoom: number, draft: boolean): void {
    const { scene, state } = this.#editor;
    const hidden = state.preview?.hidden;
    const cards = scene.cardsIn(area).filter(({ id }) => !hidden?.has(id));
    const moving = state.isCameraMoving || state.preview !== undefined;
    const edges = scene.edgesIn(area, zoom, { draft, moving }).filter(({ edge }) => !hidden?.has(edge.id));
    paintGround(context, area, this.#editor.look(zoom));
    const isCovered = draft ? undefined : (card: Card) => this.#bare.admit(card);
    this.#paintItems(context, cards, edges, { zoom, isDraft: draft, isCovered });
  }

  paintSome(context: CanvasRenderingContext2D, area: Box, zoom: number, cards: Card[] = [], edges: RoutedEdge[] = []) {
    const edgesHere = edges.filter((routed) => overlaps(area, paintedBoundsOf(routed)));
    const cardsHere = cards.filter((card) => overlaps(area, card));
    // A copy that is being dragged out has the id of its original, whose element stays behind.
    const isCovered = (card: Card) => this.#bare.isMounted(card) && !!this.#editor.state.preview?.hidden?.has(card.id);
    this.#paintItems(context, cardsHere, edgesHere, { zoom, isCovered });
  }

  #paintItems(
    context: CanvasRenderingContext2D,
    cards: Card[],
    edges: RoutedEdge[],
    { zoom, isDraft, isCovered }: Pick<Look, "zoom" | "isDraft" | "isCovered">,
  ): void {
    const { selection, marks, theme } = this.#editor.state;
    const { accent, selected } = this.#colors;
    const colorOf = (mark: Mark) => (mark === "revealed" ? selected : accent);
    const bitmaps = new Map<string, ImageBitmap>();
    if (this.#layouts.size > MOST_LAYOUTS) this.#layouts.clear();
    const look: Look = {
      ...this.#editor.look(zoom),
      isDraft,
      isCrowded: isDraft && cards.length > CROWD,
      isCovered,
      layouts: this.#layouts,
      lossOf: (card) => this.#pictures.lossOf(card),
      pictureSizeOf: (card) => this.#pictures.sizeOf(card),
      hasPicture: (card) => {
        const bitmap = this.#pictures.pictureOf(card, zoom);
        if (bitmap) bitmaps.set(card.id, bitmap);
        return bitmap !== undefined;
      },
    };
    const highlightOf = (id: string) => {
      if (selection.has(id)) return selected;
      const mark = marks.get(id);
      return mark && this.#editor.scene.board.edges.has(id) ? colorOf(mark) : undefined;
    };
    const shapes = layeredShapes(cards, edges, look, selection.size + marks.size > 0 ? highlightOf : undefined);
    for (const card of marks.size > 0 ? cards : []) {
      const mark = marks.get(card.id);
      if (mark) shapes.push(ringOf(card, mark, zoom, colorOf(mark)));
    }
    paintCanvas(context, shapes, ({ source }) => {
      const bitmap = bitmaps.get(source);
      return bitmap && { bitmap, ground: groundOf(bitmap, theme) };
    });
  }
}
