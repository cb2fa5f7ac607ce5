import { diffItem } from "../../model/board/item.ts";
import type { BoardChange, Card } from "../../model/board/types.ts";
import { applyChange, type TextChange } from "../../model/change/text.ts";
import { type DocumentPath, documentName, fileName, folderOf, kindOfPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { toRawChange } from "../../model/page/endings.ts";
import { printLink } from "../../model/pointer/link.ts";
import { slashed } from "../media/paths.ts";
import { isDocument } from "../tree/listing.ts";
import type { Workspace } from "../workspace.ts";
import type { IndexThread } from "./index-thread.ts";
import { type Link, linksIn, nameKeyOf } from "./links.ts";
import { type Ends, escapeUrl, respell } from "./respell.ts";
import { targetOf } from "./targets.ts";

/** An edit to a document, by the path that it has before the move. `text` is a change to its raw text. */
export interface Mend {
  path: DocumentPath;
  text?: TextChange;
  board?: BoardChange;
}

const isWithin = (path: string, top: string): boolean => path === top || path.startsWith(`${top}/`);

/** Works out the edits for one move, while the files are still where they were. */
class Mender {
  readonly #workspace: Workspace;
  readonly #from: string;
  readonly #to: string;
  readonly #newVault: string;
  readonly #pathAfter: (path: DocumentPath) => DocumentPath;

  constructor(workspace: Workspace, from: DocumentPath, to: DocumentPath) {
    this.#workspace = workspace;
    this.#from = this.#realOf(from);
    this.#to = this.#realOf(to);
    this.#newVault = workspace.media.vaultOf(to);
    this.#pathAfter = (path) => (isWithin(path, from) ? to + path.slice(from.length) : path);
  }

  /** Nothing for a document that needs no change, or that cannot be read or written. */
  mend(path: DocumentPath): Mend[] {
    const { access, documents } = this.#workspace;
    const isBoard = kindOfPath(path) === "board";
    const read = unlessRefused(() => {
      access.locate(path, { agent: false, write: true });
      return isBoard ? documents.readBoard(path) : documents.read(path);
    });
    if (!read) return [];
    if ("board" in read) {
      const board = [...read.board.cards.values()].flatMap(
        (card) => diffItem("card", card.id, card, this.#mendCard(path, card)) ?? [],
      );
      return board.length > 0 ? [{ path, board }] : [];
    }
    const change = read.kind === "page" ? this.#mendMarkdown(path, read.plain) : [];
    return change.length > 0 ? [{ path, text: toRawChange(read.text, change) }] : [];
  }

  #mendCard(path: DocumentPath, card: Card): Card {
    if (card.file) return { ...card, file: this.#newTarget(path, { as: "card", target: card.file }) ?? card.file };
    if (!card.text || card.plain) return card;
    return { ...card, text: applyChange(card.text, this.#mendMarkdown(path, card.text)) };
  }

  #mendMarkdown(path: DocumentPath, markdown: string): TextChange {
    return linksIn(markdown).flatMap((link) => {
      const target = this.#newTarget(path, link);
      if (target === undefined) return [];
      if (link.as === "wikilink" && /[[\]|#\n]/.test(target)) {
        const cause = `${path} has a wikilink to this file, and a wikilink cannot hold the [ ] | or # in “${target}”.`;
        throw new Refusal("INVALID", cause, "Choose a name without them.");
      }
      return { at: link.at, remove: link.target, insert: link.as === "url" ? escapeUrl(target, link) : target };
    });
  }

  #newTarget(path: DocumentPath, link: Link): string | undefined {
    const { access, media } = this.#workspace;
    const target = targetOf(this.#workspace, path, link);
    if (!target) return undefined;
    const source = this.#realOf(path);
    const [sourceMoves, targetMoves] = [source, target].map((each) => isWithin(each, this.#from));
    if (link.as === "own") {
      const moved = { kind: "page", path: this.#pathAfter(access.pathOf(target)) } as const;
      return targetMoves ? printLink(moved, access.roots()) : undefined;
    }
    const isShadowed = link.as === "wikilink" && this.#takesNameOf(target);
    if (!sourceMoves && !targetMoves && !isShadowed) return undefined;
    const vault = media.vaultOf(path);
    const newVault = sourceMoves && !isWithin(vault, this.#from) ? this.#newVault : this.#after(vault);
    const after = { source: this.#after(source), vault: newVault, target: this.#after(target) };
    const needsPath = isShadowed || (link.as === "wikilink" && !this.#isFoundByName(target, after));
    return respell({ ...link, as: link.as }, { before: { source, vault, target }, after, needsPath });
  }

  /** Whether the moved file will have the name of this other one, and so could capture links to it. */
  #takesNameOf(target: string): boolean {
    return target !== this.#from && nameKeyOf(target) === nameKeyOf(this.#to);
  }

  /** Whether its name alone will lead to the target: one at the top of the vault wins, then one beside the source. */
  #isFoundByName(target: string, after: Ends): boolean {
    const { access, tree } = this.#workspace;
    if (!isWithin(after.target, after.vault)) return false;
    const rivals = [fileName(after.target), documentName(after.target)]
      .flatMap((name) => tree.byName(name))
      .map((other) => this.#realOf(other))
      .filter((real) => real !== target)
      .map((real) => this.#after(real));
    const isBeside = folderOf(after.source) === folderOf(after.target) && kindOfPath(after.target) === "page";
    if (isBeside) return !rivals.some((rival) => folderOf(rival) === after.vault);
    return rivals.length === 0 && access.isListed(access.pathOf(after.target), false);
  }

  #after(real: string): string {
    return isWithin(real, this.#from) ? this.#to + real.slice(this.#from.length) : real;
  }

  #realOf(path: DocumentPath): string {
    return slashed(this.#workspace.access.realOf(path));
  }
}

export async function findMends(
  workspace: Workspace,
  thread: IndexThread,
  from: DocumentPath,
  to: DocumentPath,
): Promise<() => Mend[]> {
  const moved = [...workspace.tree.files()].filter((path) => isWithin(path, from));
  // Any folder on the way to a moved file may be a link's target too.
  const names = new Set([from, to, ...moved.flatMap((path) => path.slice(from.length).split("/"))].map(nameKeyOf));
  const linking = await thread.ask("linksNamed", [...names]);
  const paths = new Set([...moved.filter(isDocument), ...linking.map(({ path }) => path)]);
  return () => {
    const mender = new Mender(workspace, from, to);
    return [...paths].flatMap((path) => mender.mend(path));
  };
}
