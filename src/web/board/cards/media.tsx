import { type ReactNode, useLayoutEffect, useReducer, useRef, useState } from "react";
import { cardKind, cardName } from "../../../model/board/card.ts";
import type { Card } from "../../../model/board/types.ts";
import { isNewlyAccepted } from "../../media/hosts.ts";
import { useBoard, useEditor } from "../editor.ts";
import { contextOf } from "../paint-canvas.ts";
import { markInk } from "../render/picture-ground.ts";
import { hasFailed, thumbnailOf } from "../render/thumbnails.ts";

interface MediaProps {
  card: Card;
  url: string;
  /** Shown if the browser cannot load it. */
  fallback: ReactNode;
}

/** A larger file is likely a photo, which would take tens of megabytes once decoded whole. */
const LIGHT_BYTES = 400_000;

export function Picture({ bytes = 0, ...media }: MediaProps & { bytes?: number }) {
  const [isBroken, setBroken] = useState(false);
  const { card, url, fallback } = media;
  const isHeavy = bytes > LIGHT_BYTES && !/\.(gif|apng|svg)$/i.test(card.file ?? "");
  if (isHeavy || isNewlyAccepted(url)) return <Photo {...media} />;
  if (isBroken) return fallback;
  return (
    <img
      className="card-picture"
      src={url}
      alt={cardName(card)}
      decoding="async"
      referrerPolicy="no-referrer"
      onError={() => setBroken(true)}
    />
  );
}

/** Shows the thumbnail that the canvas has, at the size that the zoom calls for. */
function Photo({ card, url, fallback }: MediaProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawn = useRef<ImageBitmap>(undefined);
  const zoom = useBoard((state) => state.restingAt?.zoom ?? 1);
  const [, redraw] = useReducer((count: number) => count + 1, 0);

  useLayoutEffect(() => {
    const request = { isStillWanted: () => canvas.current !== null, onReady: redraw };
    const bitmap = thumbnailOf(url, card.width * zoom * window.devicePixelRatio, canvas, request);
    if (!bitmap || bitmap === drawn.current || !canvas.current) return;
    drawn.current = bitmap;
    Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
    contextOf(canvas.current).drawImage(bitmap, 0, 0);
    markInk(canvas.current);
  });

  if (hasFailed(url)) return fallback;
  return <canvas ref={canvas} role="img" aria-label={cardName(card)} className="card-picture" />;
}

/** While it plays, its card stays in the DOM wherever the view goes. */
export function Player({ card, url, fallback }: MediaProps) {
  const editor = useEditor();
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return fallback;
  const others = () => [...editor.state.playing].filter((id) => id !== card.id);
  const player = {
    src: url,
    controls: true,
    preload: "metadata",
    "aria-label": cardName(card),
    onPlay: () => editor.set({ playing: new Set([...others(), card.id]) }),
    onPause: () => editor.set({ playing: new Set(others()) }),
    onError: () => setBroken(true),
  };
  if (cardKind(card) === "video")
    return <video {...player} playsInline className="size-full bg-black object-contain" />;
  return (
    <div className="flex h-full flex-col justify-center gap-1.5 px-4">
      <div className="shrink-0 truncate font-semibold">{cardName(card)}</div>
      <audio {...player} className="h-9 w-full shrink-0" />
    </div>
  );
}
