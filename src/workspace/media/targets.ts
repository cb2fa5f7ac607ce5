import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type DocumentPath, fileName } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { decodeUrlPart } from "../../model/markdown/syntax.ts";
import type { Spelling } from "../../model/wire/files.ts";
import type { Access } from "../access/access.ts";
import { reachableStats, withSlashes } from "../disk/paths.ts";
import type { Tree } from "../tree/tree.ts";
import { vaultFolderOf } from "./vault.ts";

/** Where a document's card paths and wikilinks start: in its vault, else in its root. */
export const baseOf = (access: Access, document: DocumentPath): string =>
  vaultFolderOf(access, document) ?? access.locate(document, { agent: false }).root.folder;

/** The path from the folder down to the file, or undefined if the file is not below it. */
export function pathBelow(folder: string, file: string): string | undefined {
  const path = withSlashes(relative(folder, file));
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}

/** The path in a `file:` URL; anything else as it is. */
export function withoutFileScheme(target: string): string {
  if (!/^file:\/\//i.test(target)) return target;
  try {
    return fileURLToPath(target);
  } catch {
    throw new Refusal("INVALID", "The file: URL does not name a path on this computer.");
  }
}

/** The first of these that exists, in either Unicode form, or else the first. */
export function firstExisting(paths: Iterable<string>): string {
  let first: string | undefined;
  for (const path of paths) {
    // On Windows, even looking at a network path signs in to its server (A5).
    if (process.platform === "win32" && /^[\\/]{2}/.test(path))
      throw new Refusal("INVALID", "Network paths are not shown.");
    first ??= path;
    const found = [...new Set([path, path.normalize("NFC"), path.normalize("NFD")])].find(reachableStats);
    if (found) return withSlashes(found);
  }
  return withSlashes(first ?? "");
}

/** Every place that a target may mean, likeliest first. */
export function* candidatesFor(
  { access, tree }: { access: Access; tree: Tree },
  from: DocumentPath,
  target: string,
  as: Spelling,
): Generator<string> {
  const { real, root } = access.locate(from, { agent: false });
  const base = baseOf(access, from);
  const path = withoutFileScheme(target);
  if (as === "card" || path !== target) {
    for (const folder of [base, root.folder]) yield resolve(folder, path);
    return;
  }

  const name = as === "wikilink" ? path.replace(/[#|].*/s, "").trim() : decodeUrlPart(path.replace(/[?#].*/s, ""));
  if (name === "") return yield real;
  if (as === "web") {
    // As a browser would, except that a site may start in any folder from the file's own up to the root.
    let folder = dirname(real);
    do {
      yield join(folder, name);
      folder = dirname(folder);
    } while (name.startsWith("/") && folder !== dirname(folder) && pathBelow(root.folder, folder) !== undefined);
    return;
  }
  const names = as === "url" ? [name] : /\.[a-z\d]{1,10}$/i.test(name) ? [name, `${name}.md`] : [`${name}.md`];
  const isFromHere = as === "url" ? !name.startsWith("/") : /^\.\.?\//.test(name);
  for (const folder of isFromHere ? [dirname(real), base] : [base, dirname(real)]) {
    for (const each of names) yield join(folder, each);
  }
  if (isAbsolute(name)) yield resolve(name);
  // Obsidian links by the shortest path that is unique in the vault.
  const tails = names.map((each) => `/${each}`.normalize("NFC").toLowerCase());
  for (const namesake of tree.byName(fileName(name))) {
    const file = withSlashes(access.realOf(namesake));
    const spelled = file.normalize("NFC").toLowerCase();
    const matches = !name.includes("/") || tails.some((tail) => spelled.endsWith(tail));
    if (matches && pathBelow(base, file)) yield file;
  }
}
