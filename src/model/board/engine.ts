import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { finish, type Work } from "../work.ts";
import { type Board, framesAround } from "./board.ts";
import { cardSummary } from "./card.ts";
import type { Insets } from "./content/insets.ts";
import { Draft } from "./draft.ts";
import { boxOf, type Size } from "./geometry.ts";
import { isLayoutLoaded, loadLayout, shifted } from "./layout/flow.ts";
import { resizeInPlace } from "./layout/growth.ts";
import { type Hints, Placer } from "./layout/placer.ts";
import { attachEdges } from "./layout/sides.ts";
import { growToHold } from "./layout/space.ts";
import { type Crossing, crossingsOf, movesOf, refuseCrossings } from "./members.ts";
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

/** A card that got new words and no room for them. */
export interface Cramped {
  id: string;
  has: Size;
  needs: Size;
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

interface Planned {
  change: BoardChange;
  added: string[];
  cramped: Cramped[];
}

/** The change that the operations make, all or none. The board is left as it was. */
export const planOps = (board: Board, ops: readonly BoardOp[], options?: PlanOptions): Planned =>
  finish(planningOps(board, ops, options));

/** Whoever pauses it must drop it if the board is edited meanwhile. */
export function* planningOps(board: Board, ops: readonly BoardOp[], options: PlanOptions = {}): Work<Planned> {
  const plan = new Plan(board, options);
  for (const [index, op] of ops.entries()) {
    plan.run(op, ops.length > 1 ? `ops[${index}]: ` : "");
    yield;
  }
  const change = yield* plan.finishing();
  yield;
  plan.checkMembers(board, change);
  const cards = change.filter((item) => item.on === "card");
  const added = cards.filter((item) => !item.before).map((item) => item.id);
  const count = board.cards.size + added.length - cards.filter((item) => !item.after).length;
  if (count > LIMITS.boardCards) {
    throw new Refusal("TOO_LARGE", `A board holds at most ${LIMITS.boardCards} cards.`, "Start another board.");
  }
  return { change, added, cramped: plan.cramped };
}

function naming(where: string, step: () => void): void {
  try {
    step();
  } catch (error) {
    throw error instanceof Refusal ? Refusal.from(error, where) : error;
  }
}

const noRoom = () =>
  new Refusal("INVALID", "At that size the card would change what a frame holds.", "Make room around it first.");

const DEEPEST_NESTING = 50;
/** Sizes allow for the widest font, so a card that shows all of its text may still be two lines short of its size. */
const SLACK = 50;

/**
 * Content changes at once, while placing waits for the end of the edit. By then every edge and frame is known, so a
 * flow chart comes out well in whatever order its operations came.
 */
class Plan {
  readonly cramped: Cramped[] = [];
  readonly #draft: Draft;
  readonly #placer: Placer;
  readonly #insets?: Insets;
  /** New cards with no place yet. */
  readonly #waiting = new Map<string, Hints>();
  /** Placing that involves cards which have a place already. */
  #steps: (() => void)[] = [];
  /** Edges that need sides, with those that the caller chose. */
  readonly #unsided = new Map<string, Pick<Edge, "fromSide" | "toSide">>();
  /** Cards that the edit gives a place itself, and frames whose very border it gives. */
  readonly #put = new Set<string>();
  readonly #drawn = new Set<string>();
  /** For a card that went along with a frame, that frame. */
  readonly #carriers = new Map<string, string>();
  readonly #isFenced: boolean;
  #where = "";

  constructor(board: Board, { visible, near, insets }: PlanOptions) {
    this.#insets = insets;
    this.#draft = new Draft(board, visible);
    this.#isFenced = visible !== undefined;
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
      else if (op.op === "resize") this.#resize(op);
      else this.#move(op);
    });
  }

  *finishing(): Work<BoardChange> {
    const draft = this.#draft;
    yield* this.#settling();
    for (const id of this.#placer.placed) {
      for (const edge of draft.edgesOf(id)) {
        if (draft.isEdgeVisible(edge) && !this.#unsided.has(edge.id)) this.#unsided.set(edge.id, {});
      }
    }
    attachEdges(draft, this.#unsided);
    yield;
    const change = draft.change();
    for (const { on, id, after } of change) {
      const fault = on === "card" && after && readCard(draft.card(id));
      if (typeof fault === "string") throw new Refusal("INVALID", `The card "${id}" ${fault}.`);
    }
    return change;
  }

  /** P11. What lies beyond a fence is the fence's to refuse, which names none of it. */
  checkMembers(board: Board, change: BoardChange): void {
    const moves = movesOf(board, change);
    const isSent = ({ id }: Card) => this.#put.has(id) || this.#carriers.has(id) || this.#placer.sent.has(id);
    if (moves.every(([old]) => isSent(old) && (old.type !== "group" || this.#drawn.has(old.id)))) return;
    const isKnown = ({ id }: Card) => this.#draft.card(id) && this.#draft.isVisible(id);
    const strays = crossingsOf(board, moves).filter(
      ({ card, frame }) => isKnown(card) && isKnown(frame) && !isSent(card) && !this.#drawn.has(frame.id),
    );
    const leavesFence = ({ frame, enters }: Crossing) =>
      this.#isFenced && !enters && !framesAround(board, frame).some(isKnown);
    refuseCrossings(strays.filter(leavesFence), "OUTSIDE_FENCE");
    refuseCrossings(strays);
  }

  #settle(): void {
    finish(this.#settling());
  }

  *#settling(): Work {
    if (this.#waiting.size > 0) this.#placer.placeNew(this.#waiting);
    this.#waiting.clear();
    for (const step of this.#steps) {
      step();
      yield;
    }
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
    const hasPlace = op.x !== undefined || op.y !== undefined;
    const hasSize = op.width !== undefined || op.height !== undefined;
    if (hasPlace) this.#settle();
    const hints = this.#hintsOf({ near: op.near, in: op.in });
    const old = this.#card(op.id);
    if (op.over !== undefined && ![op.over, op.text].includes(old.text ?? ""))
      throw new Refusal("CONFLICT", `Someone else has changed the text of "${op.id}".`);
    const card = updatedCard(old, op);
    const mayFit = op.fit && card.type === "text" && op.height === undefined && (op.text ?? op.title) !== undefined;
    const isPlaced = !this.#waiting.has(card.id);
    if (op.fit && hasPlace && card.width === old.width && card.height === old.height) this.#carryMembers(old, card);
    if (hasPlace || (hasSize && !op.fit)) this.#putByHand([card], op.fit);
    const grows = op.fit && hasSize && !hasPlace && isPlaced && card.type !== "group";
    if (grows) this.#grow(old, card, op);
    else this.#store(mayFit && !isPlaced ? { ...card, ...sizeFor(card, op.width ?? undefined, this.#insets) } : card);
    if (mayFit && isPlaced) this.#later(() => this.#fit(old));
    if (hints.near === undefined && hints.in === undefined) return;
    if (isPlaced) this.#later(() => this.#placer.relocate(card.id, hints));
    else this.#wait(card.id, hints);
  }

  /** With `fit`, a frame is moved or sized for its members' sake, and must come to hold no others. */
  #putByHand(cards: Card[], fit?: boolean | null): void {
    for (const { id } of cards) {
      this.#put.add(id);
      if (!fit) this.#drawn.add(id);
    }
  }

  /** Members keep a place that the edit gave them, or that another frame brought them to, as when two frames swap. */
  #carryMembers(old: Card, now: Card): void {
    const ownCarriers = [undefined, old.id, this.#carriers.get(old.id)];
    for (const member of this.#draft.withMembers(old).slice(1)) {
      if (this.#put.has(member.id) || !ownCarriers.includes(this.#carriers.get(member.id))) continue;
      this.#draft.put({ ...member, x: member.x + now.x - old.x, y: member.y + now.y - old.y });
      this.#carriers.set(member.id, old.id);
    }
  }

  /** New words are never refused for want of room: their card then keeps its size. */
  #grow(old: Card, now: Card, op: OpOf<"update">): void {
    this.#store({ ...now, ...boxOf(old) });
    this.#later(() => {
      const card = this.#draft.card(now.id);
      if (!card || resizeInPlace(this.#draft, card, { ...card, width: now.width, height: now.height })) return;
      if (op.text === undefined) throw noRoom();
      this.cramped.push({ id: card.id, has: card, needs: now });
    });
  }

  #resize({ id, dx = 0, dy = 0, width, height }: OpOf<"resize">): void {
    this.#settle();
    const old = this.#card(id);
    const now = updatedCard(old, { op: "update", id, x: old.x + dx, y: old.y + dy, width, height });
    this.#putByHand([now]);
    if (now.type === "group") this.#draft.put(now);
    else if (!resizeInPlace(this.#draft, old, now, true)) throw noRoom();
  }

  /** Free space is taken first. A card that is hemmed in pushes its way, as far as its new words need and no further. */
  #fit(old: Card): void {
    const card = this.#draft.card(old.id);
    if (!card) return;
    const tall = sizeFor(card, card.width, this.#insets);
    if (tall.height <= card.height) return;
    const natural = sizeFor(card, undefined, this.#insets);
    const sizes = tall.height > card.width ? [natural, tall] : [tall, natural];
    if (sizes.some((size) => growToHold(this.#draft, card, { ...card, ...size }))) return;
    const hidden = Math.max(0, sizeFor(old, card.width, this.#insets).height - card.height);
    const height = tall.height - (hidden > SLACK ? hidden : 0);
    if (height > card.height && !resizeInPlace(this.#draft, card, { ...card, height }))
      this.cramped.push({ id: card.id, has: card, needs: tall });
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
    if (isKnown) this.#drawn.add(id);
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

  #move({ ids, dx, dy, fit }: OpOf<"move">): void {
    this.#settle();
    const named = ids.map((id) => this.#card(id));
    const cards = [...new Set(fit ? named.flatMap((card) => this.#draft.withMembers(card)) : named)];
    this.#putByHand(cards, fit);
    for (const card of shifted(cards, Math.round(dx), Math.round(dy))) this.#draft.put(card);
  }
}
