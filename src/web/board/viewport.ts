import type { Viewport } from "../../model/wire/documents.ts";
import { stopAll, transport } from "../connection/transport.ts";
import type { BoardEditor } from "./editor.ts";

/** Puts the origin, where an agent's first card lands, near the top left. */
const ON_EMPTY_BOARD: Viewport = { x: 80, y: 80, zoom: 1 };

/** Opens the board where the person left it, or else with all of it in view, and saves each place where they rest. */
export function rememberViewport(editor: BoardEditor): () => void {
  const { path, camera, scene } = editor;
  let remembered: Viewport | null | undefined;
  let known: string | undefined;

  function start(): void {
    if (remembered === undefined || camera.width === 0 || editor.state.status.state !== "ready") return;
    stopWaiting();
    const bounds = scene.bounds();
    camera.jumpTo(remembered ?? (bounds ? camera.fitting(bounds) : ON_EMPTY_BOARD));
    known = JSON.stringify(camera.viewport);
    editor.set({ restingAt: camera.viewport });
  }

  function save(): void {
    const viewport = camera.viewport;
    if (known === undefined || known === JSON.stringify(viewport)) return;
    known = JSON.stringify(viewport);
    // A place that is not remembered costs one pan, which is not worth a message.
    transport.request("viewport.set", { path, viewport }).catch(() => {});
  }

  const stopWaiting = stopAll(camera.subscribe(start), editor.store.subscribe(start));
  const stopSaving = editor.store.subscribe((now, before) => now.restingAt !== before.restingAt && save());
  window.addEventListener("pagehide", save);
  void transport
    .request("viewport.get", { path })
    .catch(() => null)
    .then((viewport) => {
      remembered = viewport;
      start();
    });

  return stopAll(stopWaiting, stopSaving, () => window.removeEventListener("pagehide", save), save);
}
