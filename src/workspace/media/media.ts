import { dirname, isAbsolute, relative, resolve } from "node:path";
import type { Readable } from "node:stream";
import mime from "mime";
import { type DocumentPath, fileName } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { isPlainHost } from "../../model/hosts.ts";
import { KINDS, kindOfPath } from "../../model/kinds.ts";
import type { Spelling } from "../../model/wire/files.ts";
import type { Access } from "../access/access.ts";
import { fileStamp } from "../disk/disk.ts";
import { reachableStats, realPathOrSame, withSlashes } from "../disk/paths.ts";
import type { EventBus } from "../events.ts";
import type { Records } from "../state/records.ts";
import type { Tree } from "../tree/tree.ts";
import { saveFile } from "./attachments.ts";
import { baseOf, candidatesFor, firstExisting, pathBelow } from "./targets.ts";

interface Parts {
  access: Access;
  events: EventBus;
  records: Records;
  tree: Tree;
}

interface MediaFile {
  /** As the browser names it. */
  path: string;
  real: string;
  mime: string;
  size: number;
  /** Changes whenever the file does. */
  stamp: string;
}

/** The files that cards and pages show, and the remote hosts that they may load from (A3, A5). */
export class Media {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The absolute path that a card's path, a Markdown URL or a wikilink means. It passes no gate, and need not exist. */
  target(from: DocumentPath, target: string, as: Spelling): string {
    return firstExisting(candidatesFor(this.#parts, from, target, as));
  }

  /** As `target` for a card, which may name its file by the place that a move is about to give it. */
  cardTarget(board: DocumentPath, file: string, ahead?: { from: DocumentPath; to: DocumentPath }): string {
    if (!ahead) return this.target(board, file, "card");
    const { access } = this.#parts;
    const withOldPlace = (real: string) => {
      const below = pathBelow(access.realOf(ahead.to), real);
      return below === undefined ? [real] : [real, resolve(access.realOf(ahead.from), below)];
    };
    return firstExisting([...candidatesFor(this.#parts, board, file, "card")].flatMap(withOldPlace));
  }

  /** The folder where a document's card paths and wikilinks start. */
  vaultOf(from: DocumentPath): string {
    return baseOf(this.#parts.access, from);
  }

  /** How a card on this board names the file: from its vault or root where it can, so that the folder can be moved. */
  cardPath(board: DocumentPath, real: string): string {
    const { root } = this.#parts.access.locate(board, { agent: false });
    const fromRoot = pathBelow(root.folder, real);
    const fitsRoot = fromRoot && this.target(board, fromRoot, "card") === real;
    return pathBelow(this.vaultOf(board), real) || (fitsRoot ? fromRoot : withSlashes(real));
  }

  /** The shortest way for a wikilink to name a file that leads back to it: its name, its path in the vault, or the way there. */
  wikilinkName(from: DocumentPath, path: DocumentPath): string | undefined {
    const { access, tree } = this.#parts;
    const source = access.locate(from, { agent: false }).real;
    const real = withSlashes(access.locate(path, { agent: false }).real);
    const vault = this.vaultOf(from);
    const name = fileName(real);
    const hasTwin = tree.byName(name).some((other) => other !== path && pathBelow(vault, access.realOf(other)));
    const inVault = pathBelow(vault, real);
    const way = withSlashes(relative(dirname(source), real)).replace(/^(?!\.\.\/)/, "./");
    return [...(inVault ? [...(hasTwin ? [] : [name]), inVault] : []), way]
      .flatMap((each) => [each.replace(/\.md$/, ""), each])
      .find((each) => !/[[\]#|]/.test(each) && this.target(from, each, "wikilink") === real);
  }

  /** Key files, and our own state with its tokens. */
  isSecret(path: string): boolean {
    const { access } = this.#parts;
    const real = realPathOrSame(path);
    return access.isKeyFile(path) || access.isKeyFile(real) || access.isOwnState(real);
  }

  refuseSecret(path: string): void {
    if (this.isSecret(path)) throw new Refusal("OUTSIDE_ROOTS", "That file may hold keys, so it is never shown.");
  }

  isGranted(real: string): boolean {
    return this.#parts.records.get<boolean>("grant", withSlashes(real)) === true && !this.isSecret(real);
  }

  /** Lets the browser, and no model, have this one file from outside the roots. */
  grant(path: string): void {
    if (!isAbsolute(path))
      throw new Refusal("INVALID", "A file outside the allowed folders is named by its full path.");
    this.refuseSecret(path);
    const real = realPathOrSame(path);
    if (this.#pathInRoots(real) !== undefined || this.isGranted(real)) return;
    if (!reachableStats(real)?.isFile()) throw new Refusal("NOT_FOUND", `There is no file ${path}.`);
    this.#parts.records.set("grant", real, true);
    this.#parts.events.emit("media.changed", { paths: [real] });
  }

  #pathInRoots(path: string): DocumentPath | undefined {
    return unlessRefused(() => this.#parts.access.locate(path, { agent: false }))?.path;
  }

  /** Where a file is, or would be, and whether the browser may have it. */
  locate(given: string): { path: string; real: string; mayShow: boolean } {
    const absolute = resolve(this.#parts.access.realOf(""), given);
    this.refuseSecret(absolute);
    const real = realPathOrSame(absolute);
    const path = this.#pathInRoots(absolute);
    return { path: path ?? real, real, mayShow: path !== undefined || this.isGranted(real) };
  }

  fileToServe(given: string): MediaFile {
    const { path, real, mayShow } = this.locate(given);
    if (!mayShow) throw new Refusal("OUTSIDE_ROOTS", `${path} is outside the allowed folders.`);
    const stats = reachableStats(real);
    if (!stats) throw new Refusal("NOT_FOUND", `There is no file ${path}.`);
    if (!stats.isFile()) {
      throw new Refusal(
        "INVALID",
        `${path || "."} is ${stats.isDirectory() ? "a folder, not a file" : "not a plain file"}.`,
      );
    }
    return {
      path,
      real,
      mime: mime.getType(real) ?? "application/octet-stream",
      size: Number(stats.size),
      stamp: fileStamp(stats),
    };
  }

  /** `reference` is how the document names the new file: a card's path on a board, a Markdown URL on a page. */
  async saveAttachment(
    forDocument: DocumentPath,
    content: Uint8Array | Readable,
    name: string,
  ): Promise<{ path: DocumentPath; reference: string }> {
    const { access, tree } = this.#parts;
    const document = access.locate(forDocument, { agent: false, write: true });
    const { path, real } = access.locate(await saveFile(access, document.path, content, name), {
      agent: false,
    });
    tree.refresh(path);
    if (KINDS[kindOfPath(document.path)].parts.includes("cards"))
      return { path, reference: this.cardPath(document.path, real) };
    const parts = withSlashes(relative(dirname(document.real), real)).split("/");
    const url = parts.map(encodeURIComponent).join("/");
    return { path, reference: url.replaceAll("(", "%28").replaceAll(")", "%29") };
  }

  /** The script files that the person has let a mock-up have, or null if its scripts are not allowed at all. */
  scriptsOf(mockUp: DocumentPath): DocumentPath[] | null {
    return this.#parts.records.get<DocumentPath[]>("scripts", this.locate(mockUp).path) ?? null;
  }

  allowScripts(mockUp: DocumentPath, files: DocumentPath[] | null): void {
    const { records, events } = this.#parts;
    const { path } = this.locate(mockUp);
    if (files) records.set("scripts", path, files);
    else records.delete("scripts", path);
    events.emit("scripts.changed", {});
  }

  hosts(): string[] {
    return this.#parts.records.list("host").map(([host]) => host);
  }

  setHost(given: string, accepted: boolean): void {
    const { records, events } = this.#parts;
    if (accepted && !isPlainHost(given))
      throw new Refusal("INVALID", `"${given}" is not a host name.`, "Give one such as example.com.");
    if (accepted) records.set("host", given.toLowerCase(), true);
    else records.delete("host", given.toLowerCase());
    events.emit("hosts.changed", { hosts: this.hosts() });
  }
}
