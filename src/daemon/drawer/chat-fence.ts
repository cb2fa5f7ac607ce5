import { isDeepStrictEqual } from "node:util";
import type { Chip } from "../../model/wire/drawer.ts";
import { type Anchor, type Anchors, type Held, heldBy } from "../../workspace/anchors/anchors.ts";

const PREFIX = "chat:";

/** The chat that these anchors belong to, if any. */
export const chatOfHolder = (holder: string): string | undefined =>
  holder.startsWith(PREFIX) ? holder.slice(PREFIX.length) : undefined;

/** One chat's fence. The chat's record has the chips as they were given, and each has an anchor, in the same order. */
export class ChatFence {
  readonly #anchors: Anchors;
  readonly #holder: string;
  readonly #chips: Chip[];

  constructor(anchors: Anchors, chat: string, chips: Chip[] | null) {
    this.#anchors = anchors;
    this.#holder = PREFIX + chat;
    this.#chips = chips ?? [];
  }

  /** Undefined when the chat is not fenced. */
  held(): Held[] | undefined {
    return this.#chips.length > 0 ? heldBy(this.#anchors.of(this.#holder)) : undefined;
  }

  /** The chips for a view, each with its place as last seen. */
  shown(): Chip[] | null {
    if (this.#chips.length === 0) return null;
    const anchors = this.#anchors.lastSeen(this.#anchors.idsOf(this.#holder));
    return this.#chips.map((chip, index) => {
      const { id, pointer = chip.pointer, loss } = anchors[index] ?? {};
      return { ...chip, pointer, anchor: id, loss: loss?.what };
    });
  }

  /** A view names a chip by its anchor or, until it has heard of that, by the pointer that it gave. */
  anchorsOf(chips: Chip[]): (Anchor | undefined)[] {
    const anchors = this.#anchors.of(this.#holder);
    const isFree = ({ id }: Anchor) => !chips.some(({ anchor }) => anchor === id);
    return chips.map(
      (chip) =>
        anchors.find(({ id }) => id === chip.anchor) ??
        anchors.find((each, index) => isFree(each) && isDeepStrictEqual(this.#chips[index]?.pointer, chip.pointer)),
    );
  }

  /** Whether a chip is one of the fence's, or lies in a document that is in it whole. With no fence, any is. */
  admits({ anchor, pointer: { path } }: Chip): boolean {
    const isHeldBy = (own: Chip) =>
      (anchor !== undefined && own.anchor === anchor) || (own.pointer.kind === "whole" && own.pointer.path === path);
    return this.shown()?.some(isHeldBy) ?? true;
  }

  /** Chips that stay keep their anchors. Gives the chips for the record. */
  change(wanted: Chip[] | null): Chip[] | null {
    const found = this.anchorsOf(wanted ?? []);
    const ids = this.#anchors.idsOf(this.#holder);
    const stays = (id?: number) => found.some((anchor) => anchor && anchor.id === id);
    this.#anchors.drop(ids.filter((id) => !stays(id)));
    const added = (wanted ?? []).filter((_, index) => !found[index]);
    for (const { pointer } of added) this.#anchors.add(this.#holder, pointer);
    return wanted && [...this.#chips.filter((_, index) => stays(ids[index])), ...added];
  }
}
