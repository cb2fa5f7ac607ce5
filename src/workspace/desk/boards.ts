import type { Board } from "../../model/board/board.ts";
import { cardKind } from "../../model/board/card.ts";
import { printLines, splitPart } from "../../model/board/code.ts";
import { type Cramped, planningOps, prepareEngine } from "../../model/board/engine.ts";
import type { BoardOp } from "../../model/board/ops.ts";
import type { BoardChange, Card } from "../../model/board/types.ts";
import { DEFAULT_BOARD, type DocumentPath, type Version } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { Pointer } from "../../model/pointer.ts";
import { finish } from "../../model/work.ts";
import { isLongEdit, retryIfOvertaken } from "../documents/planning.ts";
import { pointerToExtent, visiblePart } from "../kinds/board.ts";
import type { Extent } from "../kinds/extent.ts";
import { CardMeasurer } from "../media/card-insets.ts";
import { withSources } from "../media/card-sources.ts";
import type { ShownFile } from "../pointing/card-files.ts";
import type { Call, DeskParts } from "./call.ts";
import { showsOnlyInside } from "./file-cards.ts";

/** The board that a conversation last used, and the card that it last put there. */
interface LastBoard {
  path: DocumentPath;
  card?: string;
}

const MOST_REMEMBERED = 200;
const MOST_IDS_IN_LINK = 12;
const lastBoards = new WeakMap<DeskParts, Map<string, LastBoard>>();

/** After a restart, the conversation's receipts still know the board. */
function lastBoardOf({ parts, caller }: Call): LastBoard | undefined {
  const { id } = caller.conversation;
  const known = lastBoards.get(parts)?.get(id);
  if (known) return known;
  const pointers = parts.log.receipts
    .list({ conversation: id, limit: 20 })
    .flatMap((receipt) => (receipt.refusal ? [] : receipt.pointers));
  const last = pointers.find(({ path }) => kindOfPath(path) === "board");
  return last && { path: last.path, card: last.kind === "cards" ? last.ids.at(-1) : undefined };
}

export function rememberBoard(call: Call, used: LastBoard): void {
  const known = lastBoards.get(call.parts) ?? new Map<string, LastBoard>();
  const { id } = call.caller.conversation;
  const last = known.get(id);
  known.delete(id);
  known.set(id, { path: used.path, card: used.card ?? (last?.path === used.path ? last.card : undefined) });
  for (const oldest of known.keys()) if (known.size > MOST_REMEMBERED) known.delete(oldest);
  lastBoards.set(call.parts, known);
}

export function boardPath(call: Call, given?: string): DocumentPath {
  const { attention, boards, documents } = call.parts;
  if (given) {
    const path = call.place(kindOfPath(given) === "text" && !/\.[a-z]\w*$/i.test(given) ? `${given}.canvas` : given);
    if (kindOfPath(path) !== "board")
      throw new Refusal("INVALID", `${given} is not a board.`, "A board's name ends in .canvas.");
    return path === DEFAULT_BOARD ? boards.defaultPath() : path;
  }
  const reach = call.reach();
  const open = call.caller.page === undefined ? attention.lastUsed()?.path : call.caller.page;
  const usable = [lastBoardOf(call)?.path, open, ...(reach.boundsWrites ? reach.paths() : [])].filter(
    (path): path is DocumentPath =>
      !!path && kindOfPath(path) === "board" && documents.exists(path) && !reach.readable(path).isNone,
  );
  return usable.find((path) => !reach.writable(path).isNone) ?? usable[0] ?? boards.defaultPath();
}

/** Only the cards that the caller may see, and the edges among them. */
export function readBoard(call: Call, path: DocumentPath): { version: Version; board: Board; problems: string[] } {
  call.about({ kind: "whole", path });
  const reach = call.reach();
  const extent = reach.readable(path);
  if (extent.isNone) throw reach.refusal(path);
  const { version, board } = call.parts.documents.readBoard(path);
  call.saw(pointerToExtent(path, extent));
  rememberBoard(call, { path });
  const problems = (extent.isAll && call.parts.documents.find(path)?.boardFile.problems) || [];
  return { version, board: visiblePart(board, extent), problems };
}

/** Where the lines of a board's code cards are today. Nothing is said of a file that the caller may not read. */
export function codePlaces(call: Call, board: DocumentPath): (card: Card) => string | undefined {
  const { cardFiles } = call.parts;
  const reach = call.reach();
  const files = new Map<Card["file"], ShownFile | undefined>();
  return (card) => {
    if (!card.subpath || cardKind(card) !== "code") return undefined;
    if (!files.has(card.file)) files.set(card.file, cardFiles.fileOf(board, card));
    const code = cardFiles.codeOf(board, card, files.get(card.file));
    if (!code || reach.readable(code.file.path).isNone || !code.file.isOpen) return undefined;
    if ("loss" in code) return `${code.file.path} (${code.loss.what})`;
    return code.lines && code.file.path + printLines({ ...code.lines, version: undefined });
  };
}

/** Under a fence, a new card with no place of its own goes into the fenced frame. */
function intoFence(ops: BoardOp[], board: Board, extent: Extent): BoardOp[] {
  const frames = [...extent.ids].flatMap((id) => board.cards.get(id) ?? []).filter((card) => card.type === "group");
  const frameAround = (id?: string) => {
    const card = board.cards.get(id ?? "");
    return frames.find((frame) => card && card !== frame && board.cardsIn(card).includes(frame));
  };
  return ops.map((op) => {
    const needsPlace = op.op === "add" && op.in === undefined && (op.x === undefined || op.y === undefined);
    return needsPlace && frames[0] ? { ...op, in: (frameAround(op.near) ?? frames[0]).id } : op;
  });
}

const NAMING = ["from", "to", "near", "in", "cards"];
const CONTENT = ["text", "title", "label", "file", "url"];

const replacesContent = (op: BoardOp) =>
  op.op === "remove" || (op.op === "update" && CONTENT.some((key) => Object(op)[key] !== undefined));

/** The texts whose cards the engine will find a size for. */
function textsToSize(ops: BoardOp[], board: Board): string[] {
  return ops.flatMap((op) => {
    if ((op.op !== "add" && op.op !== "update") || op.height !== undefined || op.plain) return [];
    const text = op.text ?? (op.op === "update" && op.title !== undefined ? board.cards.get(op.id)?.text : undefined);
    return typeof text === "string" ? text : [];
  });
}

export interface BoardEdited {
  added: string[];
  change: BoardChange;
  cramped: Cramped[];
  line: string;
}

/** The cards that a change leaves on the board, as a link. Too many for one, and it is the board's. */
export function pointerToChange(path: DocumentPath, change: BoardChange): Pointer {
  const cards = change.filter(({ on, after }) => on === "card" && after);
  const added = cards.filter(({ before }) => !before);
  const frames = added.filter(({ after }) => after?.type === "group");
  const ids = [added, frames, cards]
    .find(({ length }) => length > 0 && length <= MOST_IDS_IN_LINK)
    ?.map(({ id }) => id);
  return ids ? { kind: "cards", path, ids } : { kind: "whole", path };
}

export async function editBoard(
  call: Call,
  path: DocumentPath,
  given: BoardOp[],
  expected?: Version,
): Promise<BoardEdited> {
  const { parts, caller } = call;
  call.place(path, true);
  call.about({ kind: "whole", path });
  const early = call.reach();
  if (early.writable(path).isNone) throw early.refusal(path);
  // Preparing saves attachments, and says whether a file exists.
  const { board: before } = parts.documents.readBoard(path);
  for (const op of early.boundsWrites ? given : []) {
    const { file, subpath } = splitPart(("file" in op && op.file) || "");
    if (file && !showsOnlyInside(parts, early, path, { file, subpath })) throw early.refusal(path, "That file");
  }
  await prepareEngine(given);
  const measurer = new CardMeasurer(parts, (file) => early.readable(file).isAll);
  const insets = await measurer.insetsOf(path, textsToSize(given, before));

  function* writing(ops: BoardOp[]) {
    const { board, version } = parts.documents.readBoard(path);
    const reach = call.reach();
    const extent = reach.writable(path);
    if (expected !== undefined && expected !== version)
      throw new Refusal(
        "CONFLICT",
        `${path} has changed: it is at version=${version}.`,
        "Read it again, then redo the edit.",
      );
    const named = ops.flatMap((op) => ("id" in op && op.id ? op.id : []));
    // The engine would say that the board has no such card, which is fair only if the caller cannot see it.
    const readable = reach.readable(path);
    const used = ops.flatMap((op) => NAMING.flatMap((key) => Object(op)[key] ?? [])).filter((id) => readable.hasId(id));
    if ([...named, ...used].some((id) => board.cards.has(id) && !extent.hasId(id)))
      throw reach.refusal(path, "A card that this names");
    const replaced = ops.flatMap((op) =>
      replacesContent(op) && "id" in op && op.id && board.cards.has(op.id) ? op.id : [],
    );
    const stale = parts.readLog.staleCard(caller.conversation, path, replaced);
    if (stale !== undefined) {
      const link = parts.locator.linkOf({ kind: "cards", path, ids: [stale] });
      throw new Refusal("CONFLICT", `Someone has changed the card "${stale}" since you saw it.`, `Read ${link} first.`);
    }
    const last = lastBoardOf(call);
    const near = last?.path === path && last.card !== undefined && extent.hasId(last.card) ? last.card : undefined;
    const { change, added, cramped } = extent.isAll
      ? yield* planningOps(board, ops, { near, insets })
      : yield* planningOps(board, intoFence(ops, board, extent), { near, insets, visible: extent.ids });
    const edit = { path, base: version, board: change };
    yield* parts.documents.foreseeWrite(edit);
    const pointer = pointerToChange(path, change);
    call.act.pointers = [pointer];
    const ownFiles = ops.flatMap((op, index) => ("file" in op && op.file && !Object(given[index]).file ? op.file : []));
    const { versions } = call.write([edit], { ownFiles });
    const kept = parts.cardFiles.keepLines(
      path,
      change.map(({ id, after }) => ({ ...after, id })),
    );
    return { added, change, cramped, pointer, kept, version: versions.get(path) ?? version };
  }
  const request = { board: path, ops: given, conversation: caller.conversation, measurer };
  const { added, change, cramped, pointer, kept, version } = await withSources(parts, request, (ops, mayPause) =>
    mayPause && isLongEdit(ops)
      ? call.planAndWrite(() => writing(ops), true)
      : retryIfOvertaken(() => finish(writing(ops))),
  );
  rememberBoard(call, { path, card: added.at(-1) });
  await kept;
  return { added, change, cramped, line: call.closingLine(version, pointer) };
}
