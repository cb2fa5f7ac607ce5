import { transport } from "../transport.ts";

/** Calls `refresh` now and after every reconnection, since events are missed while the daemon is away. */
export function whenOnline(refresh: () => void): () => void {
  if (transport.status() === "online") refresh();
  return transport.onStatus((status) => {
    if (status === "online") refresh();
  });
}
