import { diffItem } from "../../model/board/item.ts";
import type { BoardChange, Card } from "../../model/board/types.ts";
import { applyChange, type TextChange } from "../../model/change/text.ts";
import { afterMove, type DocumentPath, fileName, folderOf, isAtOrUnder } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { documentName, isDocument, kindOfPath } from "../../model/kinds.ts";
import { printLink } from "../../model/link.ts";
import { toRawChange } from "../../model/page/endings.ts";
import { withSlashes } from "../access/real-path.ts";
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

/** Works out the edits for one move, while the files are still where they were. */
class Mender {
  readonly #workspace: Workspace;
  readonly #from: string;
  readonly #to: string;
  readonly #newVault: string;
  readonly #names: Set<string>;

  /** `names` are the name keys of all that moves, old and new. */
  constructor(workspace: Workspace, from: DocumentPath, to: DocumentPath, names: Set<string>) {
    this.#names = names;
    this.#workspace = workspace;
    this.#from = this.#realOf(from);
    this.#to = this.#realOf(to);
    this.#newVault = workspace.media.vaultOf(to);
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
    const [sourceMoves, targetMoves] = [source, target].map((each) => isAtOrUnder(each, this.#from));
    if (link.as === "own") {
      const moved = { kind: "whole", path: access.pathOf(this.#after(target)) } as const;
      return targetMoves ? printLink(moved, access.roots()) : undefined;
    }
    // A file that moves can also capture the wikilinks to another of the same name.
    const mayBeCaptured = link.as === "wikilink" && this.#names.has(nameKeyOf(target));
    if (!sourceMoves && !targetMoves && !mayBeCaptured) return undefined;
    const vault = media.vaultOf(path);
    const newVault = sourceMoves && !isAtOrUnder(vault, this.#from) ? this.#newVault : this.#after(vault);
    const after = { source: this.#after(source), vault: newVault, target: this.#after(target) };
    const needsPath = link.as === "wikilink" && !this.#isFoundByName(after);
    return respell({ ...link, as: link.as }, { before: { source, vault, target }, after, needsPath });
  }

  /** Whether its name alone will lead to the target: one at the top of the vault wins, then one beside the source. */
  #isFoundByName(after: Ends): boolean {
    const { access, tree } = this.#workspace;
    if (!isAtOrUnder(after.target, after.vault)) return false;
    const namesakes = [fileName(after.target), documentName(after.target)].flatMap((name) => tree.byName(name));
    const newcomer = nameKeyOf(this.#to) === nameKeyOf(after.target) ? [this.#to] : [];
    const rivals = [...namesakes.map((other) => this.#after(this.#realOf(other))), ...newcomer].filter(
      (rival) =>
        rival !== after.target && nameKeyOf(rival) === nameKeyOf(after.target) && isAtOrUnder(rival, after.vault),
    );
    const isBeside = folderOf(after.source) === folderOf(after.target) && kindOfPath(after.target) === "page";
    if (isBeside) return !rivals.some((rival) => folderOf(rival) === after.vault);
    return rivals.length === 0 && access.isListed(access.pathOf(after.target), false);
  }

  #after(real: string): string {
    return afterMove(real, this.#from, this.#to);
  }

  #realOf(path: DocumentPath): string {
    return withSlashes(this.#workspace.access.realOf(path));
  }
}

export async function findMends(
  workspace: Workspace,
  thread: IndexThread,
  from: DocumentPath,
  to: DocumentPath,
): Promise<() => Mend[]> {
  const moved = [...workspace.tree.files()].filter((path) => isAtOrUnder(path, from));
  // Any folder on the way to a moved file may be a link's target too.
  const names = new Set([from, to, ...moved.flatMap((path) => path.slice(from.length).split("/"))].map(nameKeyOf));
  const linking = await thread.ask("linksNamed", [...names]);
  const paths = new Set([...moved.filter(isDocument), ...linking.map(({ path }) => path)]);
  return () => {
    const mender = new Mender(workspace, from, to, names);
    return [...paths].flatMap((path) => mender.mend(path));
  };
}
