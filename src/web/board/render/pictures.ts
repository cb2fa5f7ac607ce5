import type { Card } from "../../../model/board/types.ts";
import type { DocumentPath } from "../../../model/document.ts";
import { isHostAccepted, watchHosts } from "../../media/hosts.ts";
import { watchReference } from "../../media/references.ts";
import { thumbnailOf } from "./thumbnails.ts";

export interface PictureHost {
  isWanted(card: Card): boolean;
  /** Without a card, all of them. */
  repaint(card?: Card): void;
}

/** The pixels of a board's image cards, for the canvas. Files are looked up when they are first painted. */
export class Pictures {
  readonly #path: DocumentPath;
  readonly #host: PictureHost;
  readonly #files = new Map<string, { url?: string; cards: Map<string, Card> }>();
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

  close(): void {
    for (const stop of this.#stops) stop();
  }

  #urlOf(card: Card): string | undefined {
    if (card.type === "link") return card.url && isHostAccepted(card.url) ? card.url : undefined;
    const file = this.#files.get(card.file ?? "") ?? this.#watch(card.file ?? "");
    file.cards.set(card.id, card);
    return file.url;
  }

  #watch(target: string) {
    const file: { url?: string; cards: Map<string, Card> } = { cards: new Map() };
    this.#files.set(target, file);
    this.#stops.push(
      watchReference(this.#path, target, "card", (reference) => {
        file.url = reference.state === "ready" ? reference.url : undefined;
        for (const card of file.cards.values()) this.#host.repaint(card);
      }),
    );
    return file;
  }
}
