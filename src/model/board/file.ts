import { applyChange, type TextChange } from "../change/text.ts";
import { Refusal } from "../errors.ts";
import { isRecord, parseJson } from "../json/parse.ts";
import {
  type Entry,
  readMember,
  readSequence,
  type Sequence,
  spell,
  spliceObject,
  spliceSequence,
} from "../json/source.ts";
import { LIMITS } from "../limits.ts";
import { bomLength } from "../text.ts";
import type { Work } from "../work.ts";
import { Board } from "./board.ts";
import { diffBoards } from "./change.ts";
import { type FileStyle, printItem, styleOf } from "./file-style.ts";
import { type BoardChange, diffItem, type Item, type ItemChange, itemAfter, readCard, readEdge } from "./types.ts";

type On = ItemChange["on"];
const LIST_KEY = { card: "nodes", edge: "edges" } as const;
const KINDS = ["card", "edge"] as const;
const LISTED_PROBLEMS = 20;
const ITEMS_BETWEEN_PAUSES = 256;

/** The `nodes` or `edges` list, with the text between it and the list or file start before it. */
interface List {
  on: On;
  lead: string;
  sequence: Sequence;
  entryOf: Map<string, Entry>;
}

/** A board together with the exact text of each item, so that a change rewrites only the values that it touches (W3). */
export class BoardFile {
  readonly board: Board;
  /** Items that we cannot use. They stay in the file as they are (W4). */
  problems: string[];
  #source: Source;
  #commits = 0;

  private constructor(source: Source) {
    this.#source = source;
    this.board = source.board;
    this.problems = source.problems;
  }

  /** What `problems` speaks of, as it is in the file. */
  get unusable(): Record<On, Record<string, unknown>[]> {
    return this.#source.unusable;
  }

  static parse(text: string): BoardFile {
    return new BoardFile(readSource(text));
  }

  /**
   * The hunks that make `change` in the file; nothing is altered until `commit`. That answers with what else the board
   * gained, which is nothing unless the change mends a problem, such as by adding the card that an edge was missing.
   * It is refused if another change is committed during a pause.
   */
  *preparing(change: BoardChange): Work<{ text: TextChange; commit(): BoardChange }> {
    const { lists, awaited } = this.#source;
    const commitsBefore = this.#commits;
    const steps = { card: yield* this.#netSteps("card", change), edge: yield* this.#netSteps("edge", change) };
    const splices = [];
    let start = 0;
    for (const list of lists) {
      start += list.lead.length;
      if (steps[list.on].length > 0) splices.push(yield* this.#splicing(list, start, steps[list.on]));
      start += list.sequence.length;
    }
    if (this.#commits !== commitsBefore)
      throw new Refusal("CONFLICT", "The board has changed meanwhile.", "Try again.");
    const text = splices.flatMap((splice) => splice.text);
    const commits = splices.map((splice) => splice.commit);
    const lacksList = KINDS.some((on) => steps[on].length > 0 && !lists.some((list) => list.on === on));

    if (lacksList || change.some(({ id, before, after }) => !(before && after) && awaited.has(id))) {
      const old = this.#text();
      const hunks = lacksList ? [...text, ...this.#addLists(old, steps)].sort((a, b) => a.at - b.at) : text;
      return { text: hunks, commit: () => this.#reread(applyChange(old, hunks), change) };
    }
    const commit = () => {
      this.#commits++;
      for (const step of commits) step();
      this.board.apply(change);
      return [];
    };
    return { text, commit };
  }

  /** One step for each item, however often the change names it. */
  *#netSteps(on: On, change: BoardChange): Work<ItemChange[]> {
    const items: Map<string, Item> = on === "card" ? this.board.cards : this.board.edges;
    const results = new Map<string, Item | undefined>();
    for (const step of change) {
      if (step.on === on) results.set(step.id, itemAfter((results.has(step.id) ? results : items).get(step.id), step));
    }
    const steps: ItemChange[] = [];
    for (const [id, item] of results) {
      const step = diffItem(on, id, items.get(id), item);
      if (step && steps.push(step) % ITEMS_BETWEEN_PAUSES === 0) yield;
    }
    return steps;
  }

  #style(list?: List): FileStyle {
    const model = [list, ...this.#source.lists].find((candidate) => candidate?.sequence.entries.length);
    return styleOf(this.#source.root, model?.sequence);
  }

  *#splicing(list: List, start: number, steps: ItemChange[]): Work<{ text: TextChange; commit(): void }> {
    const style = this.#style(list);
    const edits = new Map<Entry, TextChange | null>();
    const added = new Map<string, Entry>();
    for (const { id, after } of steps) {
      const entry = list.entryOf.get(id);
      if (entry) edits.set(entry, after && spliceObject(entry.source, 0, jsonValues(after), style.item));
      else if (after) added.set(id, { gap: "", source: printItem(after, style.item) });
      if ((edits.size + added.size) % ITEMS_BETWEEN_PAUSES === 0) yield;
    }
    const splice = spliceSequence(list.sequence, start, { edits, appended: [...added.values()], spacing: style.list });
    const commit = () => {
      splice.commit();
      for (const { id, after } of steps) if (!after) list.entryOf.delete(id);
      for (const [id, entry] of added) list.entryOf.set(id, entry);
    };
    return { text: splice.text, commit };
  }

  #addLists(text: string, steps: Record<On, ItemChange[]>): TextChange {
    const style = this.#style();
    const missing = KINDS.filter((on) => !this.#source.lists.some((list) => list.on === on));
    const values = new Map(
      missing.map((on) => {
        const items = steps[on].map(({ after }) => printItem(after ?? {}, style.item));
        return [LIST_KEY[on], `[${spell(items, style.list)}]`];
      }),
    );
    if (text.includes("{")) return spliceObject(text, text.indexOf("{"), values, style.root);
    const insert = applyChange("{}", spliceObject("{}", 0, values, style.root));
    return [{ at: bomLength(text), remove: "", insert }];
  }

  #text(): string {
    const inside = ({ entries, close }: Sequence) => entries.map(({ gap, source }) => gap + source).join("") + close;
    return this.#source.lists.map((list) => list.lead + inside(list.sequence)).join("") + this.#source.tail;
  }

  #reread(text: string, change: BoardChange): BoardChange {
    this.#commits++;
    this.board.apply(change);
    const source = readSource(text);
    const gained = diffBoards(this.board, source.board);
    this.board.apply(gained);
    this.#source = { ...source, board: this.board };
    this.problems = source.problems;
    return gained;
  }
}

const jsonValues = (fields: Record<string, unknown>) =>
  new Map(Object.entries(fields).map(([key, value]) => [key, value === null ? undefined : JSON.stringify(value)]));

interface Source {
  board: Board;
  problems: string[];
  unusable: BoardFile["unusable"];
  /** Ids whose coming or going would let an item that is left out take its place on the board. */
  awaited: Set<string>;
  /** As first read: good only for its style. */
  root: Sequence;
  lists: List[];
  tail: string;
}

function readSource(text: string): Source {
  if (text.length > LIMITS.boardBytes) {
    throw new Refusal("TOO_LARGE", `The board is over the limit of ${LIMITS.boardBytes / 2 ** 20} MB.`, "Split it.");
  }
  const isBlank = !/\S/.test(text);
  const data = isBlank ? {} : parseJson(text, "The board");
  if (!isRecord(data)) throw notABoard("it holds no JSON object");
  const values = { card: listIn(data, "nodes"), edge: listIn(data, "edges") };
  if (values.card.length > LIMITS.boardCards) {
    const cause = `The board has ${values.card.length} cards, and the limit is ${LIMITS.boardCards}.`;
    throw new Refusal("TOO_LARGE", cause, "Split it.");
  }
  const root = readSequence(isBlank ? "{}" : text, Math.max(0, text.indexOf("{")));
  const source: Source = {
    board: new Board(),
    problems: [],
    unusable: { card: [], edge: [] },
    awaited: new Set(),
    root,
    ...splitLists(text, root),
  };
  for (const on of KINDS) {
    const list = source.lists.find((candidate) => candidate.on === on);
    if (list) admitItems(source, list, values[on]);
  }
  const unlisted = source.problems.splice(LISTED_PROBLEMS).length;
  if (unlisted > 0) source.problems.push(`${unlisted} more items cannot be used.`);
  return source;
}

const notABoard = (cause: string) =>
  new Refusal(
    "UNREADABLE",
    `The file is not a JSON Canvas board: ${cause}.`,
    "Mend it; it is left as it is until then.",
  );

function listIn(data: Record<string, unknown>, key: string): unknown[] {
  const list = data[key] ?? [];
  if (!Array.isArray(list)) throw notABoard(`"${key}" is not a list`);
  return list;
}

function splitLists(text: string, root: Sequence): Pick<Source, "lists" | "tail"> {
  const opens = new Map<On, number>();
  let at = text.indexOf("{") + 1;
  for (const entry of root.entries) {
    const { key, valueAt } = readMember(entry);
    const on = KINDS.find((kind) => LIST_KEY[kind] === key);
    if (on) opens.set(on, at + entry.gap.length + valueAt);
    at += entry.gap.length + entry.source.length;
  }
  const lists: List[] = [];
  let done = 0;
  for (const [on, open] of [...opens].sort((a, b) => a[1] - b[1])) {
    if (text[open] !== "[") continue;
    const sequence = readSequence(text, open);
    lists.push({ on, lead: text.slice(done, open + 1), sequence, entryOf: new Map() });
    done = open + 1 + sequence.length;
  }
  return { lists, tail: text.slice(done) };
}

function admitItems(
  { board, problems, unusable, awaited }: Source,
  { on, sequence, entryOf }: List,
  values: unknown[],
): void {
  const faultOf = (item: Item): string | undefined => {
    if (entryOf.has(item.id)) {
      awaited.add(item.id);
      return `repeats the id of an earlier ${on}`;
    }
    const ends = on === "edge" && "fromNode" in item ? [item.fromNode, item.toNode] : [];
    const lost = ends.filter((end) => !board.cards.has(end));
    for (const id of lost) awaited.add(id);
    return lost.length > 0 ? `leads to the missing card ${JSON.stringify(lost[0]?.slice(0, 80))}` : undefined;
  };
  const items: Map<string, Item> = on === "card" ? board.cards : board.edges;
  sequence.entries.forEach((entry, index) => {
    const value = values[index];
    const item = on === "card" ? readCard(value) : readEdge(value);
    const fault = typeof item === "string" ? item : faultOf(item);
    if (typeof item !== "string" && !fault) {
      items.set(item.id, item);
      entryOf.set(item.id, entry);
    } else {
      unusable[on].push(isRecord(value) ? value : {});
      const id = isRecord(value) && typeof value.id === "string" ? ` (${JSON.stringify(value.id.slice(0, 80))})` : "";
      problems.push(`${on === "card" ? "Card" : "Edge"} ${index + 1}${id} ${fault}. It stays in the file, unshown.`);
    }
  });
}
