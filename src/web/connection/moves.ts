import type { DocumentPath } from "../../model/document.ts";
import { orNothing } from "../../model/errors.ts";
import { useProject } from "./project.ts";
import { transport, whenOnline } from "./transport.ts";

/**
 * For paths that are kept in the browser's storage: gives each rename to `move` in one of the project's tabs, also those
 * that happened while no tab listened. Resolves once it has first caught up.
 */
export function followMoves(name: string, move: (from: DocumentPath, to: DocumentPath) => void): Promise<void> {
  async function catchUp(): Promise<void> {
    const key = `onlythis.moves.${useProject.getState().id}.${name}`;
    const done = () => JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
    const { moves, through } = await transport.request("history.moves", { after: done() });
    // Another tab may have been quicker.
    for (const { id, from, to } of moves) if (id > done()) move(from, to);
    if (moves.length === 0 || through > done()) orNothing(() => localStorage.setItem(key, String(through)));
  }
  return new Promise((resolve) => {
    // After a failure, the next rename or connection asks for the same moves again.
    const attempt = () => catchUp().catch(console.warn).then(resolve);
    transport.on("document.moved", attempt);
    whenOnline(attempt);
  });
}
