import { cardKind } from "../../model/board/card.ts";
import type { Card } from "../../model/board/types.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { findSubpath } from "../../model/page/subpath.ts";
import type { Range } from "../../model/text.ts";
import { statOf, versionOf } from "../documents/disk.ts";
import { decode, readBytes, type Snapshot } from "../documents/snapshot.ts";
import type { Workspace } from "../workspace.ts";

/** The file that a card shows. */
export interface ShownFile {
  real: string;
  /** How an agent names it. */
  path: DocumentPath;
  /** In the roots, and not closed to agents (A2). */
  isOpen: boolean;
  /** Whether the browser shows it, so that the person can have meant its content (A3). */
  isVisible: boolean;
}

export function fileOf(
  { access, media }: Workspace,
  board: DocumentPath,
  card: Pick<Card, "file">,
): ShownFile | undefined {
  const { file } = card;
  const found = file === undefined ? undefined : unlessRefused(() => media.locate(media.target(board, file, "card")));
  if (!found) return undefined;
  const isOpen = unlessRefused(() => access.locate(found.real, { agent: true })) !== undefined;
  return { real: found.real, path: found.path, isOpen, isVisible: found.mayShow };
}

const partShown = (file: ShownFile, card: Card) => file.real + (card.subpath ?? "");

/** The files, or parts of them, that an agent gets only because the person has pointed at these very cards. */
export const closedFilesOf = (workspace: Workspace, board: DocumentPath, cards: Card[]): string[] =>
  cards.flatMap((card) => {
    const file = card.type === "file" ? fileOf(workspace, board, card) : undefined;
    return file && !file.isOpen && file.isVisible ? partShown(file, card) : [];
  });

export type CardContent =
  | { type: "text"; snapshot: Snapshot; range: Range }
  | { type: "image"; real: string }
  /** Only its path is given. */
  | { type: "none"; why?: string };

function readUntracked({ path, real }: ShownFile): Snapshot {
  const stats = statOf(real);
  if (!stats) throw new Refusal("NOT_FOUND", "The file is missing.");
  const bytes = readBytes(path, real, stats);
  return decode(path, bytes, versionOf(bytes));
}

/** What a model gets for a file card: the part that it shows, and nothing that this embeds (P3). */
export function contentOf(
  workspace: Workspace,
  card: Card,
  file: ShownFile | undefined,
  disclosed: readonly string[],
): CardContent {
  if (!file || !(file.isOpen || disclosed.includes(partShown(file, card))))
    return { type: "none", why: "content not shared" };
  const stats = statOf(file.real);
  if (!stats?.isFile()) return { type: "none", why: stats ? "a folder, not a file" : "the file is missing" };
  const kind = cardKind(card);
  if (kind === "image") return { type: "image", real: file.real };
  // An agent can read any other open file by its path, but it has no other way to one that is closed.
  if (kind !== "page" && (file.isOpen || kind !== "file")) return { type: "none" };
  const snapshot = unlessRefused(() => (file.isOpen ? workspace.documents.read(file.path) : readUntracked(file)));
  if (!snapshot) return { type: "none", why: "not readable as text" };
  if (snapshot.kind === "board" || snapshot.kind === "drawing") return { type: "none" };
  const range = card.subpath ? findSubpath(snapshot.plain, card.subpath) : { from: 0, to: snapshot.plain.length };
  return range ? { type: "text", snapshot, range } : { type: "none", why: "that part of the page is gone" };
}
