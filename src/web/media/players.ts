import type { Reference } from "../../model/wire/files.ts";

const unsigned = (url: string) => url.replace(/&signature=.*/, "");

/** A player that is part way through a file whose URL has only been signed again. */
export function playerToRenew(old: Reference | undefined, next: Reference): HTMLMediaElement | undefined {
  if (old?.state !== "ready" || next.state !== "ready" || unsigned(old.url) !== unsigned(next.url)) return undefined;
  const players = [...document.querySelectorAll<HTMLMediaElement>("video, audio")].filter(({ src }) =>
    src.endsWith(old.url),
  );
  return players.find(({ paused }) => !paused) ?? players.find(({ currentTime }) => currentTime > 0);
}

/** A new URL gets a new player, wherever it is shown. This has that one go on where the old one is. */
export function resumeAt(url: string, { currentTime, playbackRate, volume, muted, paused }: HTMLMediaElement): void {
  function resume({ target }: Event): void {
    if (!(target instanceof HTMLMediaElement) || !target.src.endsWith(url)) return;
    document.removeEventListener("loadedmetadata", resume, true);
    Object.assign(target, { currentTime, playbackRate, volume, muted });
    if (!paused) target.play().catch(console.warn);
  }
  document.addEventListener("loadedmetadata", resume, true);
}

const playersIn = (host: Element) => host.querySelectorAll<HTMLMediaElement>("video, audio");

/** Draws `host` anew. Each player that has been started takes the place of its new copy, and so does not stop. */
export function keepingPlayers(host: Element, draw: () => void): void {
  const old = Map.groupBy(playersIn(host), ({ src }) => src);
  draw();
  for (const copy of old.size > 0 ? playersIn(host) : []) {
    const player = old.get(copy.src)?.shift();
    if (!player || (player.paused && player.currentTime === 0)) continue;
    player.style.cssText = copy.style.cssText;
    copy.replaceWith(player);
  }
}
