import { afterMove } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { EventBus } from "../events.ts";
import type { Records } from "../state/records.ts";
import type { Locator } from "./locator.ts";

interface Parts {
  events: EventBus;
  locator: Locator;
  records: Records;
}

const SCOPE = "pointers";

/** A named list of pointers in `state.db` that follows its documents when they are moved. */
export class KeptPointers {
  readonly #parts: Parts;
  readonly #name: string;
  #pointers: Pointer[];

  constructor(parts: Parts, name: string) {
    this.#parts = parts;
    this.#name = name;
    this.#pointers = parts.records.get<Pointer[]>(SCOPE, name) ?? [];
    parts.events.on("document.moved", ({ from, to }) =>
      this.#rewrite((pointer) => ({ ...pointer, path: afterMove(pointer.path, from, to) })),
    );
  }

  get(): Pointer[] {
    return this.#pointers;
  }

  set(pointers: Pointer[]): void {
    this.#parts.records.set(SCOPE, this.#name, pointers);
    this.#pointers = pointers;
  }

  repin(): void {
    this.#rewrite((pointer) => this.#parts.locator.repinned(pointer));
  }

  #rewrite(change: (pointer: Pointer) => Pointer): void {
    if (this.#pointers.length > 0) this.set(this.#pointers.map(change));
  }
}
