import { mapOffset } from "../../model/change/map.ts";
import { afterMove, type DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { toPlainChange } from "../../model/page/endings.ts";
import type { Conflict } from "../../model/wire/documents.ts";
import type { Workspace } from "../workspace.ts";

const SCOPE = "conflict";

/** The person's side of each conflict, kept until they choose (W5). */
export class Conflicts {
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    workspace.events.on("document.moved", ({ from, to }) => {
      for (const conflict of this.#all()) this.#store({ ...conflict, path: afterMove(conflict.path, from, to) });
    });
  }

  keep(conflict: Conflict): void {
    this.#store(conflict);
    this.#workspace.events.emit("conflict.changed", { path: conflict.path });
  }

  list(path: DocumentPath): Conflict[] {
    return this.#all()
      .filter((conflict) => conflict.path === path)
      .map((conflict) => this.#upToDate(conflict))
      .sort((a, b) => a.at - b.at);
  }

  drop(id: string): void {
    const { events, records } = this.#workspace;
    const conflict = records.get<Conflict>(SCOPE, id);
    records.delete(SCOPE, id);
    if (conflict) events.emit("conflict.changed", { path: conflict.path });
  }

  repin(): void {
    for (const conflict of this.#all()) this.#store(this.#upToDate(conflict));
  }

  #upToDate(conflict: Conflict): Conflict {
    const { documents, history } = this.#workspace;
    const today = unlessRefused(() => documents.find(conflict.path));
    if (!today) return conflict;
    const past = history.past(today, conflict.version);
    const at = past ? mapOffset(conflict.at, toPlainChange(past.snapshot.text, past.change)) : conflict.at;
    return { ...conflict, at: Math.min(at, today.plain.length), version: today.version };
  }

  #all(): Conflict[] {
    return this.#workspace.records.list<Conflict>(SCOPE).map(([, conflict]) => conflict);
  }

  #store(conflict: Conflict): void {
    this.#workspace.records.set(SCOPE, conflict.id, conflict);
  }
}
