import { backgroundOf } from "../../model/board/background.ts";
import { type Card, diffItem } from "../../model/board/types.ts";
import { applyChange, type TextChange } from "../../model/change/text.ts";
import { afterMove, type DocumentPath, fileName, folderOf, isAtOrUnder } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { documentName, isDocument, KINDS, kindOfPath } from "../../model/kinds.ts";
import { printLink } from "../../model/link.ts";
import { toRawChange } from "../../model/page/endings.ts";
import { type Link, linksIn, nameKeyOf } from "../../model/page/links.ts";
import { quotedAs } from "../../model/page/yaml.ts";
import type { Access } from "../access/access.ts";
import { withSlashes } from "../disk/paths.ts";
import type { Documents } from "../documents/documents.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Edit } from "../log/act.ts";
import type { StepEnds } from "../log/steps.ts";
import type { Media } from "../media/media.ts";
import { inSlices, mapping } from "../slices.ts";
import type { Tree } from "../tree/tree.ts";
import type { IndexThread } from "./index-thread.ts";
import { type Ends, escapeUrl, respell } from "./respell.ts";
import { targetOf } from "./targets.ts";

interface Parts {
  access: Access;
  documents: Documents;
  media: Media;
  tree: Tree;
}

/** Works out the edits for one move, while the files are still where they were. */
class LinkUpdater {
  readonly #parts: Parts;
  readonly #from: string;
  readonly #to: string;
  readonly #destination: DocumentPath;
  readonly #names: Set<string>;

  /** `names` are the name keys of all that moves, old and new. */
  constructor(parts: Parts, from: DocumentPath, to: DocumentPath, names: Set<string>) {
    this.#names = names;
    this.#parts = parts;
    this.#from = this.#realOf(from);
    this.#to = this.#realOf(to);
    this.#destination = to;
  }

  /** Nothing for a document that needs no change, or that cannot be read or written. */
  editsOf(path: DocumentPath): Edit[] {
    const { access, documents } = this.#parts;
    const snapshot = unlessRefused(() => documents.find(access.locate(path, { agent: false, write: true }).path));
    const by = snapshot && KINDS[snapshot.kind].native && HANDLERS[snapshot.kind].editing?.by;
    if (!by) return [];
    const base = snapshot.version;
    if (by === "text") {
      const change = this.#updateMarkdown(path, snapshot.plain);
      return change.length > 0 ? [{ path, base, text: toRawChange(snapshot.text, change) }] : [];
    }
    const cards = unlessRefused(() => snapshot.boardFile.board.cards.values()) ?? [];
    const board = [...cards].flatMap((card) => diffItem("card", card.id, card, this.#updateCard(path, card)) ?? []);
    return board.length > 0 ? [{ path, base, board }] : [];
  }

  #updateCard(path: DocumentPath, card: Card): Card {
    const background = backgroundOf(card);
    const { file } = background ?? card;
    if (file)
      return {
        ...card,
        [background ? "background" : "file"]: this.#newTarget(path, { as: "card", target: file }) ?? file,
      };
    if (!card.text || card.plain) return card;
    return { ...card, text: applyChange(card.text, this.#updateMarkdown(path, card.text)) };
  }

  #updateMarkdown(path: DocumentPath, markdown: string): TextChange {
    return linksIn(markdown).flatMap((link) => {
      const target = this.#newTarget(path, link);
      if (target === undefined) return [];
      if (link.as === "wikilink" && /[[\]|#\n]/.test(target)) {
        const cause = `${path} has a wikilink to this file, and a wikilink cannot hold the [ ] | or # in “${target}”.`;
        throw new Refusal("INVALID", cause, "Choose a name without them.");
      }
      const insert = quotedAs(link.as === "url" ? escapeUrl(target, link) : target, link.quoting?.());
      if (insert !== undefined) return { at: link.at, remove: link.source, insert };
      const cause = `${path} links to this file in its front matter, where “${target}” would need quotes.`;
      throw new Refusal("INVALID", cause, "Put quotes around that value, or choose another name.");
    });
  }

  #newTarget(path: DocumentPath, link: Link): string | undefined {
    const { access, media } = this.#parts;
    const target = targetOf(this.#parts, path, link);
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
    const newVault =
      sourceMoves && !isAtOrUnder(vault, this.#from) ? media.vaultOf(this.#destination) : this.#after(vault);
    const after = { source: this.#after(source), vault: newVault, target: this.#after(target) };
    const needsPath = link.as === "wikilink" && !this.#isFoundByName(after);
    return respell({ ...link, as: link.as }, { before: { source, vault, target }, after, needsPath });
  }

  /** Whether its name alone will lead to the target: one at the top of the vault wins, then one beside the source. */
  #isFoundByName(after: Ends): boolean {
    const { access, tree } = this.#parts;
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
    return withSlashes(this.#parts.access.realOf(path));
  }
}

/** The edits that go with one move. `later` are the steps that history has taken since their planning began. */
export interface LinkUpdates {
  /** Those that were worked out while other calls were answered. None if there are few documents to look at. */
  ahead: Edit[];
  /** The documents that may need one, as the files are now. */
  paths(later: StepEnds[]): DocumentPath[];
  /** For one document, whose links must not have been mended yet. */
  of(path: DocumentPath): Edit[];
}

/** A file that has come or gone may change where any link leads. */
export const keepsFiles = ({ before, after, moved_from }: StepEnds): boolean =>
  before !== null && after !== null && moved_from === null;

/** So many are read at once in a few milliseconds. */
const FEW_DOCUMENTS = 50;

export async function planLinkUpdates(
  parts: Parts,
  thread: IndexThread,
  from: DocumentPath,
  to: DocumentPath,
): Promise<LinkUpdates> {
  const moving = () => [...parts.tree.files()].filter((path) => isAtOrUnder(path, from));
  const moved = moving();
  // Any folder on the way to a moved file may be a link's target too.
  const keys = await inSlices(mapping(moved, (path) => path.slice(from.length).split("/").map(nameKeyOf)));
  const names = new Set([nameKeyOf(from), nameKeyOf(to), ...keys.flat()]);
  const linking = (await thread.ask("linksNamed", [...names])).map(({ path }) => path);
  const candidates = [...new Set([...moved, ...linking])];
  const updater = new LinkUpdater(parts, from, to, names);
  const of = (path: DocumentPath) => (isDocument(path) ? updater.editsOf(path) : []);

  // Most pages of a large folder need no edit. Finding that out need not hold up other calls.
  const ahead = candidates.length > FEW_DOCUMENTS ? (await inSlices(mapping(candidates, of))).flat() : undefined;
  const affected = ahead?.map(({ path }) => path) ?? candidates;
  const paths = (later: StepEnds[]) => {
    const earlier = later.every(keepsFiles) ? affected : [...moving(), ...linking];
    const edited = later.map(({ path }) => path).filter((path) => parts.tree.has(path));
    return [...new Set([...earlier, ...edited])];
  };
  return { ahead: ahead ?? [], paths, of };
}
