import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { type BigIntStats, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { diffing, diffText } from "../../model/change/diff.ts";
import { type DocumentPath, joinPath, placesOf } from "../../model/document.ts";
import { orNothing, Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { plainText, toRawChange } from "../../model/page/endings.ts";
import { pausingIf, type Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { askGit, checkoutAround, fieldsOf, gitFolderOf, stampsOf } from "../access/repository.ts";
import { fileStamp, stampOf } from "../disk/disk.ts";
import type { Documents } from "../documents/documents.ts";
import { isTooLarge } from "../documents/opaque.ts";
import type { Background } from "../events.ts";
import { inSlices, LARGE_TEXT, mapping } from "../slices.ts";
import { pairingAlike } from "./alike-files.ts";
import { type Candidates, type Comparison, todayAt } from "./comparison.ts";

interface Parts {
  access: Access;
  background: Background;
  documents: Documents;
}

/** A file in HEAD. */
interface Entry {
  mode: string;
  blob: string;
}

const [LINK, SUBMODULE] = ["120000", "160000"];
const MOST_BLOB_BYTES = 2 ** 27;
const INDEX_ENTRY =
  /(\S) \d+ (\w+) \d\t([^\0]*)\0 {2}ctime: (\d+):\d+\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+).*\n/g;

const textIn = (bytes: Buffer | undefined) => (bytes && isUtf8(bytes) && !bytes.includes(0) ? `${bytes}` : undefined);

/**
 * One root against git's HEAD. Git is asked only what it has stored, and never to look at a file: that would run the
 * filters that the project names, and write the index (A4, W9). So the files are compared here.
 */
export class SinceGit {
  /** Written by each commit, checkout and reset. */
  readonly watched: string[];
  readonly #parts: Parts;
  readonly #folder: string;
  readonly #index: string;
  #state = "";
  /** The state in which all files were last compared. */
  #comparedIn: string | undefined;
  #head = new Map<string, Entry>();
  /** What the index says of a file that was HEAD's when git last looked. True for one that is not checked out. */
  #clean = new Map<string, string | true>();
  readonly #hashes = new Map<string, { stamp: string; blob?: string }>();
  #changed = new Set<string>();
  /** Null for one that is too large. */
  #blobs = new Map<string, Buffer | null>();
  #lastLook: Promise<unknown> = Promise.resolve();

  constructor(parts: Parts, folder: string) {
    const gitFolder = gitFolderOf(checkoutAround(folder) ?? folder);
    if (!gitFolder) throw new Refusal("NOT_FOUND", `${folder} is not in a git checkout.`, "Pick another base.");
    [this.#parts, this.#folder, this.#index] = [parts, folder, join(gitFolder, "index")];
    this.watched = [join(gitFolder, "HEAD"), join(gitFolder, "logs", "HEAD")];
  }

  /** With `paths`, no other file is looked at again unless it differed before. */
  candidates(paths?: DocumentPath[]): Promise<Candidates> {
    // Each look builds on the one before it.
    const look = this.#lastLook.then(() => this.#look(paths));
    this.#lastLook = look.catch(() => {});
    return look;
  }

  async #look(paths?: DocumentPath[]): Promise<Candidates> {
    const { access } = this.#parts;
    const top = access.pathOf(this.#folder);
    const asked = paths?.flatMap((path) =>
      access.rootOf(path)?.folder === this.#folder ? path.slice(top.length).replace(/^\//, "") : [],
    );
    await this.#readHead();
    await this.#findChanged(asked);
    await this.#readBlobs();
    const filtered = await this.#filtered();
    const origins = await inSlices(this.#findingRenames(filtered));
    const moved = new Set(origins.values());
    const places = asked && new Set<string | undefined>(asked);
    const candidates: Candidates = new Map();
    for (const name of this.#changed) {
      const origin = origins.get(name);
      const isAsked = !places || [...placesOf(name), origin].some((each) => places.has(each));
      if (moved.has(name) || !isAsked) continue;
      const [path, from] = [joinPath(top, name), origin && joinPath(top, origin)];
      const entry = this.#head.get(origin ?? name);
      const blob = entry && this.#blobs.get(entry.blob);
      const compare = () => this.#comparing({ name, path, from, entry, blob, isFiltered: filtered.has(name) });
      candidates.set(path, compare);
    }
    return candidates;
  }

  #ask(command: string[], input?: string): Promise<Buffer | undefined> {
    return askGit(this.#folder, command, { input, signal: this.#parts.background.signal });
  }

  async #read(command: string[], input?: string): Promise<Buffer> {
    const output = await this.#ask(command, input);
    if (output) return output;
    throw new Refusal("UNREADABLE", `Git could not read ${this.#folder}.`, "See whether `git status` works there.");
  }

  async #findChanged(asked?: string[]): Promise<void> {
    const { access } = this.#parts;
    const top = access.pathOf(this.#folder);
    const isFile = (name: string) =>
      this.#head.has(name) || this.#changed.has(name) || this.#stat(name)?.isDirectory() === false;
    const isOwn = (name: string) => this.#head.has(name) || access.isListed(joinPath(top, name), false);
    const listAll = () => this.#read(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    const names = new Set(
      this.#comparedIn === this.#state && asked?.every(isFile)
        ? [...this.#changed, ...asked.filter(isOwn)]
        : [...this.#head.keys(), ...fieldsOf(await listAll())],
    );
    const changed = new Set<string>();
    const compare = (name: string) => {
      const real = join(this.#folder, name);
      if (this.#differs(name) && !access.isKeyFile(real) && !access.isOwnState(real)) changed.add(name);
    };
    await inSlices(mapping([...names], compare));
    [this.#changed, this.#comparedIn] = [changed, this.#state];
  }

  *#comparing(file: {
    name: string;
    path: DocumentPath;
    from?: DocumentPath;
    entry?: Entry;
    blob?: Buffer | null;
    isFiltered: boolean;
  }): Work<Comparison> {
    const { name, path, from, entry, blob } = file;
    const stats = this.#stat(name);
    const exists = stats !== undefined && !stats.isDirectory();
    const unread = { path, today: { exists, stamp: stats && fileStamp(stats) }, existed: !!entry, pieces: [] };
    if (entry?.mode === LINK || stats?.isSymbolicLink()) return { ...unread, reason: "It is a symbolic link." };
    if (file.isFiltered) return { ...unread, reason: "Git keeps it through a filter, which onlythis does not run." };
    const today = todayAt(this.#parts, path);
    const move = from === undefined ? undefined : { from: path, to: from };
    const comparison = { ...unread, today, move, earlierBytes: () => blob ?? undefined };
    if (move && this.#hashOf(name, entry?.blob ?? "") === entry?.blob) return comparison;
    if (entry && !blob) return { ...comparison, reason: "Git's copy is too large to compare, or is not on this disk." };
    const older = blob ? textIn(blob) : "";
    if (today.problem || older === undefined)
      return { ...comparison, reason: today.problem ?? "Git's copy is not a text file." };
    // Git may have converted the line endings on its way in, so today's stay.
    const { snapshot } = today;
    const isLarge = older.length + (snapshot?.size ?? 0) > LARGE_TEXT;
    const back = snapshot
      ? toRawChange(snapshot.text, yield* pausingIf(isLarge, diffing(snapshot.plain, plainText(older))))
      : diffText("", older);
    const mode = !exists && entry?.mode === "100755" ? 0o755 : undefined;
    return { ...comparison, mode, pieces: back.map((hunk) => ({ ...hunk, sources: [] })) };
  }

  /** Reads HEAD and the index, if either has changed. */
  async #readHead(): Promise<void> {
    const commit = (await this.#ask(["rev-parse", "--quiet", "--verify", "HEAD"]))?.toString().trim();
    const state = `${commit} ${stampsOf([this.#index])}`;
    if (state === this.#state) return;
    // Before the index is read, since git may write it again meanwhile.
    const writtenAt = orNothing(() => lstatSync(this.#index, { bigint: true }).mtimeNs) ?? 0n;
    const [index, tree] = await Promise.all([
      this.#read(["ls-files", "-z", "-t", "--stage", "--debug"]),
      // Before the first commit there is no tree, and all is new.
      commit ? this.#read(["ls-tree", "-r", "-z", commit]) : "",
    ]);
    await inSlices(this.#takingIn(`${tree}`, `${index}`, writtenAt));
    this.#state = state;
  }

  *#takingIn(tree: string, index: string, writtenAt: bigint): Work {
    const [head, clean] = [new Map<string, Entry>(), new Map<string, string | true>()];
    for (const [, mode = "", blob = "", name = ""] of tree.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
      head.set(name, { mode, blob });
      yield;
    }
    for (const [, tag, blob, name = "", ctime, seconds = 0, nanos = 0, size] of index.matchAll(INDEX_ENTRY)) {
      const mtime = BigInt(seconds) * 1_000_000_000n + BigInt(nanos);
      if (tag === "S") clean.set(name, true);
      // A file that was written in the same tick as the index may have changed again within it.
      else if (head.get(name)?.blob === blob && mtime < writtenAt) clean.set(name, `${ctime} ${mtime} ${size}`);
      yield;
    }
    [this.#head, this.#clean] = [head, clean];
  }

  #stat(name: string): BigIntStats | undefined {
    return orNothing(() => lstatSync(join(this.#folder, name), { bigint: true, throwIfNoEntry: false }));
  }

  #differs(name: string): boolean {
    const [entry, clean, stats] = [this.#head.get(name), this.#clean.get(name), this.#stat(name)];
    if (entry?.mode === SUBMODULE) return false;
    if (!stats || stats.isDirectory()) return entry !== undefined && clean !== true;
    if (!entry) return true;
    if (clean === `${stats.ctimeNs / 1_000_000_000n} ${stats.mtimeNs} ${stats.size}`) return false;
    return this.#hashOf(name, entry.blob, stats) !== entry.blob;
  }

  /** The name that git would give these bytes, by the same hash as `like`. */
  #hashOf(name: string, like: string, stats = this.#stat(name)): string | undefined {
    if (!stats || stats.size > LIMITS.boardBytes || !(stats.isFile() || stats.isSymbolicLink())) return undefined;
    const stamp = stampOf(stats);
    const known = this.#hashes.get(name);
    if (known?.stamp === stamp) return known.blob;
    const real = join(this.#folder, name);
    const bytes = orNothing(() => (stats.isFile() ? readFileSync(real) : readlinkSync(real, "buffer")));
    const hash = createHash(like.length > 40 ? "sha256" : "sha1");
    const blob = bytes && hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
    if (stamp !== null) this.#hashes.set(name, { stamp, blob });
    return blob;
  }

  async #readBlobs(): Promise<void> {
    const wanted = Map.groupBy(
      [...this.#changed].filter((name) => this.#head.has(name)),
      (name) => this.#head.get(name)?.blob ?? "",
    );
    this.#blobs = new Map([...this.#blobs].filter(([blob]) => wanted.has(blob)));
    const ask = (what: string, blobs: string[]) =>
      blobs.length > 0 ? this.#read(["cat-file", what], `${blobs.join("\n")}\n`) : Buffer.alloc(0);
    const missing = [...wanted.keys()].filter((blob) => !this.#blobs.has(blob));
    let room = MOST_BLOB_BYTES;
    const fitting = [...`${await ask("--batch-check", missing)}`.matchAll(/^(\w+) blob (\d+)$/gm)].flatMap(
      ([, blob = "", size]) => {
        if (Number(size) > room || wanted.get(blob)?.every((name) => isTooLarge(name, { size: Number(size) })))
          return [];
        room -= Number(size);
        return blob;
      },
    );
    const output = await ask("--batch", fitting);
    for (const blob of missing) this.#blobs.set(blob, null);
    for (let at = 0; at < output.length; ) {
      const start = output.indexOf("\n", at) + 1;
      const [blob = "", type, size] = output.toString("latin1", at, start - 1).split(" ");
      // One that has been pruned since it was measured is said to be missing, in a line by itself.
      if (type === "blob") this.#blobs.set(blob, output.subarray(start, start + Number(size)));
      at = type === "blob" ? start + Number(size) + 1 : start;
    }
  }

  /** The changed files whose blob is not what a checkout would write, as with LFS. */
  async #filtered(): Promise<Set<string>> {
    const names = [...this.#changed].filter((name) => this.#head.has(name));
    if (names.length === 0) return new Set();
    const command = ["check-attr", "-z", "--stdin", "filter", "working-tree-encoding"];
    const output = await this.#ask(command, `${names.join("\0")}\0`);
    const attributes = [...`${output}`.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g)];
    if (!output) return new Set(names);
    return new Set(
      attributes.flatMap(([, name = "", value]) => (/^(unspecified|unset)$/.test(value ?? "") ? [] : name)),
    );
  }

  /** For each new file that is a deleted one, or is most like it, that one. Undoing either way gives HEAD's files. */
  *#findingRenames(filtered: Set<string>): Work<Map<string, string>> {
    const [added, deleted] = [new Map<string, bigint>(), [] as string[]];
    yield* mapping([...this.#changed], (name) => {
      const [entry, stats] = [this.#head.get(name), this.#stat(name)];
      if (!entry && stats?.isFile()) added.set(name, stats.size);
      else if (entry && !stats && !filtered.has(name) && entry.mode !== LINK) deleted.push(name);
    });
    const origins = new Map<string, string>();
    if (deleted[0] === undefined) return origins;
    const blobOf = (name: string) => this.#head.get(name)?.blob ?? "";
    const [byBlob, like] = [Map.groupBy(deleted, blobOf), blobOf(deleted[0])];
    yield* mapping([...added], ([name, size]) => {
      const origin = size ? byBlob.get(this.#hashOf(name, like) ?? "")?.pop() : undefined;
      if (origin !== undefined) origins.set(name, origin);
    });
    const textOf = (name: string) => {
      const blob = this.#blobs.get(blobOf(name)) ?? undefined;
      if ((added.get(name) ?? blob?.length ?? 0) > LIMITS.historyBytes) return undefined;
      return textIn(added.has(name) ? orNothing(() => readFileSync(join(this.#folder, name))) : blob);
    };
    const arrived = [...added.keys()].filter((name) => !origins.has(name));
    return new Map([...origins, ...(yield* pairingAlike([...byBlob.values()].flat(), arrived, textOf))]);
  }
}
