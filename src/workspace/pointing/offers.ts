import type { Pointer } from "../../model/pointer.ts";
import type { Access } from "../access/access.ts";
import { type Anchors, type Held, heldBy } from "../anchors/anchors.ts";
import type { Locator } from "../anchors/locator.ts";

interface Parts {
  access: Access;
  anchors: Anchors;
  locator: Locator;
}

const HOLDER = "offers";
const MOST_OFFERS = 100;

/** Parts of closed files whose links the person has copied (A2). */
export class Offers {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  held(): Held[] {
    return heldBy(this.#parts.anchors.of(HOLDER));
  }

  add(pointers: Pointer[]): void {
    const { access, anchors, locator } = this.#parts;
    const closed = pointers.filter(({ path }) => access.isClosed(path)).map((pointer) => locator.locate(pointer));
    for (const { pointer } of closed) anchors.add(HOLDER, pointer);
    if (closed.length > 0) anchors.drop(anchors.idsOf(HOLDER).slice(0, -MOST_OFFERS));
  }
}
