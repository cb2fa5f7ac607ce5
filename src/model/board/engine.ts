import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Board } from "./board.ts";
import { cardSummary } from "./card.ts";
import type { Insets } from "./content/insets.ts";
import { Draft } from "./draft.ts";
import { isLayoutLoaded, loadLayout } from "./layout/flow.ts";
import { type Hints, Placer } from "./layout/placer.ts";
import { attachEdges } from "./layout/sides.ts";
import { growToHold } from "./layout/space.ts";
import { newCard, newEdge, updatedCard, updatedEdge } from "./op-items.ts";
import { type BoardOp, checkOp, type OpOf } from "./ops.ts";
import { sizeFor } from "./size.ts";
import { type BoardChange, type Card, type Edge, readCard } from "./types.ts";

export interface PlanOptions {
  /** Other cards do not exist for operations or hints, but still take up room. */
  visible?: ReadonlySet<string>;
  /** The card that new ones follow when nothing else says where they go. */
  near?: string;
  /** The sizes of the pictures, diagrams and formulas in the texts that are given a size. */
  insets?: Insets;
}

/** Whether `planOps` can run these operations now. Flow layout is large, and only a few operations need it. */
export function isEngineReady(ops: readonly BoardOp[]): boolean {
  const has = (name: BoardOp["op"]) => ops.some((op) => op?.op === name);
  const unplaced = ops.filter((op) => op?.op === "add" && op.x === undefined).length;
  return isLayoutLoaded() || !(has("arrange") || has("frame") || (unplaced > 1 && (has("connect") || has("update"))));
}

export async function prepareEngine(ops: readonly BoardOp[]): Promise<void> {
  if (!isEngineReady(ops)) await loadLayout();
}

/** The change that the operations make, all or none. The board is left as it was. */
export function planOps(
  board: Board,
  ops: readonly BoardOp[],
  options: PlanOptions = {},
): { change: BoardChange; added: string[] } {
  const plan = new Plan(board, options);
  ops.forEach((op, index) => {
    plan.run(op, ops.length > 1 ? `ops[${index}]: ` : "");
  });
  const change = plan.finish();
  const cards = change.filter((item) => item.on === "card");
  const added = cards.filter((item) => !item.before).map((item) => item.id);
  const count = board.cards.size + added.length - cards.filter((item) => !item.after).length;
  if (count > LIMITS.boardCards) {
    throw new Refusal("TOO_LARGE", `A board holds at most ${LIMITS.boardCards} cards.`, "Start another board.");
  }
  return { change, added };
}

function naming(where: string, step: () => void): void {
  try {
    step();
  } catch (error) {
    throw error instanceof Refusal ? Refusal.from(error, where) : error;
  }
}

const DEEPEST_NESTING = 50;

/**
 * Content changes at once, while placing waits for the end of the edit. By then every edge and frame is known, so a
 * flow chart comes out well in whatever order its operations came.
 */
class Plan {
  readonly #draft: Draft;
  readonly #placer: Placer;
  readonly #insets?: Insets;
  /** New cards with no place yet. */
  readonly #waiting = new Map<string, Hints>();
  /** Placing that involves cards which have a place already. */
  #steps: (() => void)[] = [];
  /** Edges that need sides, with those that the caller chose. */
  readonly #unsided = new Map<string, Pick<Edge, "fromSide" | "toSide">>();
  #where = "";

  constructor(board: Board, { visible, near, insets }: PlanOptions) {
    this.#insets = insets;
    this.#draft = new Draft(board, visible);
    this.#placer = new Placer(this.#draft, near);
  }

  run(op: unknown, where: string): void {
    this.#where = where;
    naming(where, () => {
      checkOp(op);
      if (op.op === "add") this.#add(op);
      else if (op.op === "update") this.#update(op);
      else if (op.op === "remove") this.#remove(op);
      else if (op.op === "connect") this.#connect(op);
      else if (op.op === "frame") this.#frame(op);
      else if (op.op === "arrange") this.#arrange(op);
      else this.#move(op);
    });
  }

  finish(): BoardChange {
    const draft = this.#draft;
    this.#settle();
    for (const id of this.#placer.placed) {
      for (const edge of draft.edgesOf(id)) {
        if (draft.isEdgeVisible(edge) && !this.#unsided.has(edge.id)) this.#unsided.set(edge.id, {});
      }
    }
    attachEdges(draft, this.#unsided);
    const change = draft.change();
    for (const { on, id, after } of change) {
      const fault = on === "card" && after && readCard(draft.card(id));
      if (typeof fault === "string") throw new Refusal("INVALID", `The card "${id}" ${fault}.`);
    }
    return change;
  }

  #settle(): void {
    if (this.#waiting.size > 0) this.#placer.placeNew(this.#waiting);
    this.#waiting.clear();
    for (const step of this.#steps) step();
    this.#steps = [];
  }

  #later(step: () => void): void {
    const where = this.#where;
    this.#steps.push(() => naming(where, step));
  }

  #card(id: string): Card {
    const card = this.#draft.card(id);
    if (card && this.#draft.isVisible(id)) return card;
    const wanted = id.toLowerCase();
    const alike = [...this.#draft.visibleCards()]
      .filter((other) => other.id.toLowerCase().startsWith(wanted) || cardSummary(other).toLowerCase() === wanted)
      .slice(0, 3)
      .map((other) => `id=${other.id} (${cardSummary(other)})`);
    const nextStep = alike.length > 0 ? `Nearest: ${alike.join(", ")}.` : "canvas_list gives the ids.";
    throw new Refusal("NOT_FOUND", `The board has no card "${id.slice(0, 80)}".`, nextStep);
  }

  /** A card and an edge may share an id in a file that we did not write. The card wins. */
  #edge(id: string): Edge | undefined {
    const edge = this.#draft.card(id) ? undefined : this.#draft.edge(id);
    return edge && this.#draft.isEdgeVisible(edge) ? edge : undefined;
  }

  #claim(id: string): void {
    if (!this.#draft.card(id) && !this.#draft.edge(id)) return;
    throw new Refusal("INVALID", `The id "${id}" is taken.`, "Choose another, or leave it out to have one made.");
  }

  #hintsOf(op: Hints): Hints {
    if (op.near !== undefined) this.#card(op.near);
    if (op.in !== undefined && this.#card(op.in).type !== "group") {
      throw new Refusal("INVALID", `"in" needs a frame, and "${op.in}" is a card.`, 'Use "near".');
    }
    return { near: op.near, in: op.in };
  }

  #store(card: Card): void {
    if (this.#draft.isLifted(card.id)) this.#draft.lift(card);
    else this.#draft.put(card);
  }

  #add(op: OpOf<"add">): void {
    const card = newCard(op, this.#insets);
    this.#claim(card.id);
    const hints = this.#hintsOf(op);
    if (op.x !== undefined) return void this.#draft.put(card);
    // A frame around cards that have a place gets its own place only after the new cards do.
    if (hints.in !== undefined && this.#draft.isLifted(hints.in) && !this.#waiting.has(hints.in)) this.#settle();
    this.#draft.lift(card);
    this.#wait(card.id, hints);
  }

  #wait(id: string, hints: Hints): void {
    let depth = 0;
    for (let frame = hints.in; frame !== undefined; frame = this.#waiting.get(frame)?.in) {
      if (frame === id) throw new Refusal("INVALID", `The frame "${id}" cannot go inside itself.`);
      if (++depth > DEEPEST_NESTING) throw new Refusal("TOO_LARGE", `Frames nest at most ${DEEPEST_NESTING} deep.`);
    }
    this.#waiting.set(id, { ...this.#waiting.get(id), ...hints });
  }

  #update(op: OpOf<"update">): void {
    const edge = this.#edge(op.id);
    if (edge) return void this.#updateEdge(edge, op);
    if (op.x !== undefined || op.y !== undefined) this.#settle();
    const hints = this.#hintsOf({ near: op.near, in: op.in });
    const old = this.#card(op.id);
    if (op.over !== undefined && ![op.over, op.text].includes(old.text ?? ""))
      throw new Refusal("CONFLICT", `Someone else has changed the text of "${op.id}".`);
    const card = updatedCard(old, op);
    const mayFit = op.fit && card.type === "text" && op.height === undefined && (op.text ?? op.title) !== undefined;
    const isPlaced = !this.#waiting.has(card.id);
    this.#store(mayFit && !isPlaced ? { ...card, ...sizeFor(card, op.width ?? undefined, this.#insets) } : card);
    if (mayFit && isPlaced) this.#later(() => this.#fit(card.id));
    if (hints.near === undefined && hints.in === undefined) return;
    if (isPlaced) this.#later(() => this.#placer.relocate(card.id, hints));
    else this.#wait(card.id, hints);
  }

  #fit(id: string): void {
    const card = this.#draft.card(id);
    if (!card) return;
    const tall = sizeFor(card, card.width, this.#insets);
    if (tall.height <= card.height) return;
    const natural = sizeFor(card, undefined, this.#insets);
    const sizes = tall.height > card.width ? [natural, tall] : [tall, natural];
    sizes.some((size) => growToHold(this.#draft, card, { ...card, ...size }));
  }

  #updateEdge(edge: Edge, op: OpOf<"update">): void {
    for (const end of [op.from, op.to]) if (end !== undefined) this.#card(end);
    const now = updatedEdge(edge, op);
    this.#draft.setEdge(edge.id, now);
    if (!op.fit || (op.from ?? op.to) === undefined) return;
    this.#unsided.set(edge.id, { fromSide: op.fromSide ?? undefined, toSide: op.toSide ?? undefined });
  }

  #remove({ id }: OpOf<"remove">): void {
    if (this.#edge(id)) return void this.#draft.setEdge(id, undefined);
    if (this.#card(id).type === "group") this.#settle();
    for (const edge of this.#draft.edgesOf(id)) {
      if (!this.#draft.isEdgeVisible(edge)) {
        throw new Refusal("OUTSIDE_FENCE", `An edge joins "${id}" to a card outside the fence.`, "Ask the person.");
      }
      this.#draft.setEdge(edge.id, undefined);
    }
    this.#draft.removeCard(id);
    this.#waiting.delete(id);
  }

  #connect(op: OpOf<"connect">): void {
    for (const end of [op.from, op.to]) this.#card(end);
    const edge = newEdge(op);
    this.#claim(edge.id);
    this.#draft.setEdge(edge.id, edge);
    this.#unsided.set(edge.id, { fromSide: op.fromSide, toSide: op.toSide });
  }

  #frame({ id, label, color, cards }: OpOf<"frame">): void {
    const ids = [...new Set(cards)];
    for (const member of ids) this.#card(member);
    if (id !== undefined && ids.includes(id)) throw new Refusal("INVALID", `The frame "${id}" cannot hold itself.`);
    const isKnown = id !== undefined && this.#draft.isVisible(id) && this.#draft.card(id)?.type === "group";
    if (isKnown) this.#settle();
    const frame = isKnown
      ? updatedCard(this.#card(id), { op: "update", id, label, color })
      : newCard({ op: "add", id, type: "group", label, color });
    if (!isKnown) this.#claim(frame.id);
    if (isKnown) this.#draft.put(frame);
    else this.#draft.lift(frame);

    const homes = new Set(ids.map((member) => this.#waiting.get(member)?.in));
    const placed = ids.find((member) => !this.#waiting.has(member));
    if (isKnown || placed !== undefined || homes.size > 1) {
      for (const member of ids) {
        const hints = this.#waiting.get(member);
        if (hints) hints.near ??= placed;
      }
      return void this.#later(() => this.#placer.enclose(frame.id, ids));
    }
    this.#wait(frame.id, { in: [...homes][0] });
    for (const member of ids) this.#wait(member, { in: frame.id });
  }

  #arrange({ in: frame, cards, direction }: OpOf<"arrange">): void {
    if ((frame === undefined) === (cards === undefined)) throw new Refusal("INVALID", 'Give one of "in" and "cards".');
    this.#hintsOf({ in: frame });
    const ids = cards ?? [frame ?? ""];
    for (const id of ids) this.#card(id);
    if (ids.every((id) => this.#waiting.has(id))) {
      for (const id of ids) this.#wait(id, cards ? { direction } : { innerDirection: direction });
    } else if (frame !== undefined) this.#later(() => this.#placer.arrangeFrame(frame, direction));
    else this.#later(() => this.#placer.arrangeCards(ids, direction));
  }

  #move({ ids, dx, dy }: OpOf<"move">): void {
    this.#settle();
    for (const id of new Set(ids)) {
      const card = this.#card(id);
      this.#draft.put({ ...card, x: card.x + Math.round(dx), y: card.y + Math.round(dy) });
    }
  }
}
