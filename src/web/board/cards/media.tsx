import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "preact/compat";
import { cardKind, cardName } from "../../../model/board/card.ts";
import type { Card } from "../../../model/board/types.ts";
import type { Framed } from "../../media/framed.ts";
import { isAnimation, isNewlyAccepted } from "../../media/hosts.ts";
import { useRedraw } from "../../ui/fields.ts";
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
  if (isBroken) return fallback;
  if (isNewlyAccepted(url) && isAnimation(url))
    return (
      <InFrame url={url} kind="image" name={cardName(card)} className="card-picture" onError={() => setBroken(true)} />
    );
  if (isHeavy || isNewlyAccepted(url)) return <Photo {...media} />;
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

/** For a host that this tab's own policy does not name. */
function InFrame({ url, kind, name, className, ...events }: Framed & { name: string; className: string }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const onError = useEffectEvent(events.onError);
  const onPlaying = useEffectEvent((isPlaying: boolean) => events.onPlaying?.(isPlaying));
  useEffect(() => {
    import("../../media/framed.ts").then(
      ({ playInFrame }) => frame.current && playInFrame(frame.current, { url, kind, onError, onPlaying }),
      onError,
    );
  }, [url, kind]);
  return <iframe ref={frame} title={name} className={className} />;
}

/** Shows the thumbnail that the canvas has, at the size that the zoom calls for. */
function Photo({ card, url, fallback }: MediaProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawn = useRef<ImageBitmap>(undefined);
  const zoom = useBoard((state) => state.restingAt?.zoom ?? 1);
  const redraw = useRedraw();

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
  const kind = cardKind(card) === "video" ? "video" : "audio";
  const className = kind === "video" ? "size-full bg-black object-contain" : "h-9 w-full shrink-0";
  const onError = () => setBroken(true);
  const onPlaying = (isPlaying: boolean) => {
    const others = [...editor.state.playing].filter((id) => id !== card.id);
    editor.set({ playing: new Set(isPlaying ? [...others, card.id] : others) });
  };
  const Media = kind;
  const player = isNewlyAccepted(url) ? (
    <InFrame name={cardName(card)} {...{ url, kind, className, onError, onPlaying }} />
  ) : (
    <Media
      src={url}
      controls
      playsInline
      preload="metadata"
      aria-label={cardName(card)}
      onPlay={() => onPlaying(true)}
      onPause={() => onPlaying(false)}
      {...{ className, onError }}
    />
  );
  if (kind === "video")
    return (
      <div className="relative size-full">
        {player}
        {/* A frame keeps the pointer to itself, and the card is dragged by what lies above the controls. */}
        {isNewlyAccepted(url) && <div className="absolute inset-x-0 top-0 bottom-18" />}
      </div>
    );
  return (
    <div className="flex h-full flex-col justify-center gap-1.5 px-4">
      <div className="shrink-0 truncate font-semibold">{cardName(card)}</div>
      {player}
    </div>
  );
}
