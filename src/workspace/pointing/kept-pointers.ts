import { afterMove } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Workspace } from "../workspace.ts";
import { repinned } from "./locate.ts";

const SCOPE = "pointers";

/** A named list of pointers in `state.db` that follows its documents when they are moved. */
export class KeptPointers {
  readonly #workspace: Workspace;
  readonly #name: string;
  #pointers: Pointer[];

  constructor(workspace: Workspace, name: string) {
    this.#workspace = workspace;
    this.#name = name;
    this.#pointers = workspace.records.get<Pointer[]>(SCOPE, name) ?? [];
    workspace.events.on("document.moved", ({ from, to }) =>
      this.#rewrite((pointer) => ({ ...pointer, path: afterMove(pointer.path, from, to) })),
    );
  }

  get(): Pointer[] {
    return this.#pointers;
  }

  set(pointers: Pointer[]): void {
    this.#workspace.records.set(SCOPE, this.#name, pointers);
    this.#pointers = pointers;
  }

  repin(): void {
    this.#rewrite((pointer) => repinned(this.#workspace, pointer));
  }

  #rewrite(change: (pointer: Pointer) => Pointer): void {
    if (this.#pointers.length > 0) this.set(this.#pointers.map(change));
  }
}
