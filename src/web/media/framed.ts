import type { MediaKind } from "../../model/board/card.ts";
import { isPlainHost } from "../../model/hosts.ts";
import { watchTheme } from "../ui/theme.ts";
import { narrowPolicy } from "./host-policy.ts";
import { acceptedHosts, watchHosts } from "./hosts.ts";
import { frameAddress, sizeAsPicture } from "./load-picture.ts";

export interface Framed {
  url: string;
  kind: MediaKind;
  onError(): void;
  onPlaying?(isPlaying: boolean): void;
}

const TAGS = { image: "img", video: "video", audio: "audio" } as const;

/** A frame outlasts the theme and the hosts that it began with. */
function bringUpToDate(frame: HTMLIFrameElement): void {
  const inside = frame.contentDocument;
  if (!inside?.head) return;
  // A frame whose scheme is not its parent's gets an opaque ground.
  inside.documentElement.style.colorScheme = getComputedStyle(frame).colorScheme;
  // Its own host may pass it on to one that is no longer accepted (A5).
  narrowPolicy(inside, acceptedHosts().filter(isPlainHost));
}

for (const watch of [watchHosts, watchTheme])
  watch(() => document.querySelectorAll<HTMLIFrameElement>("iframe[src^='/picture-frame']").forEach(bringUpToDate));

/** What moves cannot be copied from the document that may load it, as a still picture is. So that document is shown. */
export function playInFrame(frame: HTMLIFrameElement, { url, kind, onError, onPlaying }: Framed): void {
  // It loads again each time that it is moved in the page.
  frame.onload = () => {
    const inside = frame.contentDocument;
    if (!inside) return onError();
    if (inside.URL === "about:blank") return;
    bringUpToDate(frame);
    const media = inside.createElement(TAGS[kind]);
    media.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; object-fit: contain";
    media.ariaLabel = frame.title;
    media.onerror = onError;
    media.onplay = () => onPlaying?.(true);
    media.onpause = () => onPlaying?.(false);
    media.onload = media.onloadedmetadata = () => {
      const { naturalWidth, naturalHeight, videoWidth, videoHeight } = media as HTMLImageElement & HTMLVideoElement;
      if (kind !== "audio")
        sizeAsPicture(frame, naturalWidth || videoWidth || 300, naturalHeight || videoHeight || 150);
    };
    const own =
      kind === "image" ? { referrerPolicy: "no-referrer" } : { controls: true, preload: "metadata", playsInline: true };
    inside.body.append(Object.assign(media, own, { src: url }));
  };
  sizeAsPicture(frame, 300, kind === "audio" ? 54 : 150);
  // Clicks, drags and the wheel on a picture are the page's or the board's.
  if (kind === "image") Object.assign(frame, { tabIndex: -1 }).style.pointerEvents = "none";
  frame.src = frameAddress();
}
