import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { cardKind, isMockUpCard, isSource, mediaKindOf } from "../../model/board/card.ts";
import { linesOf, passageOfLines, printLines, splitPart } from "../../model/board/code.ts";
import { sizeForCode } from "../../model/board/code-card.ts";
import type { BoardOp, OpOf } from "../../model/board/ops.ts";
import { MOCK_UP_SIZE, sizeForImage, sizeForName } from "../../model/board/size.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import { isPdf, pageNamedBy } from "../../model/pdf.ts";
import { rangeOf } from "../../model/pointer.ts";
import type { Conversation } from "../../model/receipt.ts";
import { counted, countLineBreaks } from "../../model/text.ts";
import type { Access } from "../access/access.ts";
import { hintAtLookAlike, lookAlikeOf } from "../disk/look-alikes.ts";
import { reachableStats, realPathOrSame, withSlashes } from "../disk/paths.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background } from "../events.ts";
import { measureFile } from "../pictures/measure.ts";
import { pacing } from "../slices.ts";
import type { Tree } from "../tree/tree.ts";
import { type Attachment, saveData } from "./attachments.ts";
import type { CardMeasurer } from "./card-insets.ts";
import { isDataUrl, readDataUrl } from "./data-url.ts";
import type { Media } from "./media.ts";
import { candidatesFor, firstExisting, withoutFileScheme } from "./targets.ts";

interface Parts {
  access: Access;
  background: Background;
  documents: Documents;
  media: Media;
  tree: Tree;
}

type CardOp = OpOf<"add" | "update">;

const isCardOp = (op: BoardOp): op is CardOp => op?.op === "add" || op?.op === "update";
const isAttaching = (op: CardOp): op is CardOp & { url: string } => typeof op.url === "string" && isDataUrl(op.url);

interface Request {
  board: DocumentPath;
  ops: BoardOp[];
  conversation: Conversation;
  /** Without it, the card of a page has the usual size. */
  measurer?: CardMeasurer;
}

/**
 * Checks the files that operations name, saves their data URLs and sizes their cards, for `write`. If that succeeds
 * the files are granted (A3), and if not, nothing is left behind. Once an attachment is saved, `write` must not pause:
 * another call could come to rely on one that is then taken back.
 */
export async function withSources<T>(
  parts: Parts,
  { board, ops: given, conversation, measurer }: Request,
  write: (ops: BoardOp[], mayPause: boolean) => T | Promise<T>,
): Promise<T> {
  if (conversation.kind === "person") return write(respellFiles(parts, board, given), true);
  const sources: Source[] = [];
  const prepare = (op: CardOp): [CardOp, Source?] => {
    const source = sourceOf(parts, board, op, conversation);
    if (!source) return [op];
    sources.push(source);
    const { real, mayLook, subpath = op.subpath } = source;
    const ready = { ...op, file: parts.media.cardPath(board, real), subpath } as CardOp;
    if (isAttaching(op)) Object.assign(ready, { url: undefined, type: op.type && "file" });
    if (isSource(real) && !op.media) return [withCode(parts, ready, real), source];
    return [ready.op === "add" && mayLook ? sized(ready, real) : ready, source];
  };
  const ops = [...given];
  const pace = pacing(ops);
  for (const [index, op] of given.entries()) {
    if (!isCardOp(op) || isAttaching(op) || op.file === undefined) continue;
    await pace();
    const [ready, source] = prepare(op);
    const isPage = source && kindOfPath(source.real) === "page";
    const isUnsized = ready.op === "add" && !op.url && op.height === undefined;
    const size = isPage && isUnsized && (await measurer?.pageSize(source.real, ready.subpath, ready.width));
    ops[index] = { ...ready, ...size };
  }
  const gone = [...new Set(sources.flatMap(({ real, mayLook }) => (mayLook ? real : [])))].find(
    (real) => !reachableStats(real),
  );
  if (gone) throw new Refusal("NOT_FOUND", `${parts.access.pathOf(gone)} has just been moved or deleted.`);
  let written: T;
  try {
    const withAttachments = ops.map((op) => (isCardOp(op) && isAttaching(op) ? prepare(op)[0] : op));
    written = await write(withAttachments, !ops.some((op) => isCardOp(op) && isAttaching(op)));
  } catch (error) {
    for (const { takeBack } of sources.reverse()) takeBack?.();
    throw error;
  }
  // Its files were inside the roots when they were checked, but one may have become a link that leads out since (A3).
  if (conversation.kind === "drawer") return written;
  // The board holds the change, so a grant that fails must not turn it into a failure (W2).
  for (const real of new Set(sources.flatMap(({ real, mayLook }) => (mayLook ? real : []))))
    parts.background.run(() => parts.media.grant(real));
  return written;
}

/**
 * For the person's edits, which refuse no file and grant none: undo and paste bring cards back just as they were. A
 * path from the tree becomes the path that the board's vault has for it.
 */
export function respellFiles(
  { access, media }: Pick<Parts, "access" | "media">,
  board: DocumentPath,
  ops: BoardOp[],
): BoardOp[] {
  return ops.map((op) => {
    if (!isCardOp(op) || typeof op.file !== "string") return op;
    const given = op.file;
    const onBoard = unlessRefused(() => reachableStats(resolve(media.vaultOf(board), given)));
    const real =
      onBoard && !isAbsolute(given) ? undefined : unlessRefused(() => access.locate(given, { agent: false }).real);
    return real && reachableStats(real) ? { ...op, file: media.cardPath(board, withSlashes(real)) } : op;
  });
}

interface Source extends Attachment {
  subpath?: string;
  /** False when the caller may not even learn whether the file exists. */
  mayLook: boolean;
}

function sourceOf(parts: Parts, board: DocumentPath, op: CardOp, { kind, folder }: Conversation): Source | undefined {
  if (isAttaching(op)) {
    const data = readDataUrl(op.url);
    const isMedia = /^(image|video|audio)\//.test(data.type);
    if (!(op.media ? data.type.startsWith(`${op.media}/`) : isMedia)) {
      throw new Refusal("INVALID", `The data URL holds ${data.type}, not ${op.media ?? "an image, video or audio"}.`);
    }
    return { ...saveData(parts.access, board, data), mayLook: true };
  }
  if (typeof op.file !== "string") return undefined;
  if (op.file === "" || op.file.length > LIMITS.pathCharacters || op.file.includes("\0"))
    throw new Refusal("INVALID", "The file's path is empty, too long or not a path.");

  const project = parts.access.realOf("");
  const from = (base: string, given: string) => resolve(base, withoutFileScheme(given).replace(/^~(?=[\\/])/, homedir));
  // An agent in a linked worktree means its own files first.
  const find = (given: string) =>
    firstExisting([
      from(folder ?? project, given),
      from(project, given),
      ...candidatesFor(parts, board, given, "card"),
    ]);
  const { file, subpath } = splitPart(op.file);
  const isPart = subpath !== undefined && !reachableStats(find(op.file));
  const path = find(isPart ? file : op.file);
  const real = realPathOrSame(path);
  const found = { real, subpath: isPart ? subpath : undefined };

  parts.media.refuseSecret(path);
  if (kind === "drawer" && !unlessRefused(() => parts.access.locate(path, { agent: true }))) {
    return { real: from(project, file), subpath, mayLook: false };
  }
  const stats = reachableStats(real);
  if (!stats) {
    const twin = lookAlikeOf(real);
    throw new Refusal(
      "NOT_FOUND",
      `There is no file ${op.file}.`,
      twin && reachableStats(twin)
        ? hintAtLookAlike(parts.access.pathOf(twin))
        : "Give a path from the project's folder, or an absolute one.",
    );
  }
  if (!stats.isFile()) {
    throw new Refusal(
      "INVALID",
      `${op.file} is ${stats.isDirectory() ? "a folder" : "not a plain file"}.`,
      "A card shows one file.",
    );
  }
  const part = found.subpath ?? op.subpath;
  if (isPdf(real) && part && !pageNamedBy({ file: real, subpath: part }))
    throw new Refusal("INVALID", `${part.slice(0, 40)} names no page.`, "Write it as #page=3 or #page=3&xywh=x,y,w,h.");
  if (isPart && kindOfPath(real) === "picture")
    throw new Refusal(
      "INVALID",
      "A card shows all of a picture.",
      "Add that, and a frame around the part that you mean.",
    );
  if (isPart && !isSource(real) && !isPdf(real) && kindOfPath(real) !== "page")
    throw new Refusal("INVALID", `${file} is not a source file, so a card cannot show lines of it.`);
  return { ...found, mayLook: true };
}

/** Lines are counted in today's version, and size their card. Of a file that is closed to agents, nothing is told (A3). */
function withCode({ access, documents }: Parts, op: CardOp, real: string): CardOp {
  const given = linesOf(op.subpath);
  if (op.subpath && (!given || given.last < given.first))
    throw new Refusal("INVALID", `${op.subpath.slice(0, 40)} names no lines.`, "Write them as #L10-L40.");
  const path = unlessRefused(() => access.locate(real, { agent: true }).path);
  if (path === undefined || given?.version) return op;
  const snapshot = given ? documents.read(path) : unlessRefused(() => documents.read(path));
  const { plain = "", version } = snapshot ?? {};
  const range = given && unlessRefused(() => rangeOf(plain, passageOfLines(path, given)));
  const count = () => countLineBreaks(plain) + (plain.endsWith("\n") ? 0 : 1);
  if (given && (range?.to ?? plain.length) === plain.length && given.last > count())
    throw new Refusal("INVALID", `${path} has only ${counted(count(), "line")}.`, "Name lines that it has.");
  if (given && !range)
    throw new Refusal("INVALID", `Line ${given.first} of ${path} is empty.`, "Name lines with code.");
  const ready = { ...op, subpath: given ? printLines({ ...given, version }) : op.subpath } as CardOp;
  if (op.op === "update") return ready;
  const size = isMockUpCard({ file: real, subpath: op.subpath ?? undefined })
    ? MOCK_UP_SIZE
    : snapshot
      ? sizeForCode(given, plain.slice(range?.from, range?.to))
      : sizeForName({ type: "file", file: real });
  return { ...ready, width: op.width ?? size.width, height: op.height ?? size.height } as CardOp;
}

/** An image's card takes its proportions. */
function sized(op: OpOf<"add">, real: string): OpOf<"add"> {
  const named = mediaKindOf(real);
  const add = { ...op, media: named ? undefined : op.media };
  const kind = cardKind({ type: "file", file: real, media: op.media });
  if ((kind !== "image" && op.media !== "image") || (op.width && op.height)) return add;
  const pixels = kind === "image" ? measureFile(real) : undefined;
  if (!pixels && !named)
    throw new Refusal("INVALID", `${op.file} is not an image.`, "Use canvas_add_file for other files.");
  if (!pixels) return add;
  const usual = sizeForImage(pixels);
  const scale = op.width ? op.width / usual.width : op.height ? op.height / usual.height : 1;
  return { ...add, width: usual.width * scale, height: usual.height * scale };
}
