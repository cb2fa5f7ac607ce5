import { mapOffset } from "../../model/change/map.ts";
import { afterMove, type DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { toPlainChange } from "../../model/page/endings.ts";
import type { Conflict } from "../../model/wire/documents.ts";
import type { EventBus } from "../events.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Records } from "../state/records.ts";
import type { Documents } from "./documents.ts";

interface Parts {
  documents: Documents;
  events: EventBus;
  log: ChangeLog;
  records: Records;
}

const SCOPE = "conflict";

/** The person's side of each conflict, kept until they choose (W5). */
export class Conflicts {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.events.on("document.moved", ({ from, to }) => {
      for (const conflict of this.#all()) this.#store({ ...conflict, path: afterMove(conflict.path, from, to) });
    });
  }

  keep(conflict: Conflict): void {
    this.#store(conflict);
    this.#parts.events.emit("conflict.changed", { path: conflict.path });
  }

  list(path: DocumentPath): Conflict[] {
    return this.#all()
      .filter((conflict) => conflict.path === path)
      .map((conflict) => this.#upToDate(conflict))
      .sort((a, b) => a.at - b.at);
  }

  drop(id: string): void {
    const { events, records } = this.#parts;
    const conflict = records.get<Conflict>(SCOPE, id);
    records.delete(SCOPE, id);
    if (conflict) events.emit("conflict.changed", { path: conflict.path });
  }

  repin(): void {
    for (const conflict of this.#all()) this.#store(this.#upToDate(conflict));
  }

  #upToDate(conflict: Conflict): Conflict {
    const { documents, log } = this.#parts;
    const today = unlessRefused(() => documents.find(conflict.path));
    if (!today) return conflict;
    const past = log.past(today, conflict.version);
    const at = past ? mapOffset(conflict.at, toPlainChange(past.snapshot.text, past.change)) : conflict.at;
    return { ...conflict, at: Math.min(at, today.plain.length), version: today.version };
  }

  #all(): Conflict[] {
    return this.#parts.records.list<Conflict>(SCOPE).map(([, conflict]) => conflict);
  }

  #store(conflict: Conflict): void {
    this.#parts.records.set(SCOPE, conflict.id, conflict);
  }
}
