import { closeSync, createWriteStream, fsyncSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import mime from "mime";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, toFailure, unlessRefused } from "../../model/errors.ts";
import type { Access } from "../access/access.ts";
import { isDeviceName } from "../access/windows-names.ts";
import { makeFolders, versionOf } from "../disk/disk.ts";
import { errorCode, reachableStats } from "../disk/paths.ts";
import type { UrlData } from "./data-url.ts";
import { baseOf, pathBelow } from "./targets.ts";
import { readVaultSettings, vaultFolderOf } from "./vault.ts";

export interface Attachment {
  real: string;
  /** Removes it, and the folders made for it. Absent if it was there already. */
  takeBack?: () => void;
}

/** File systems allow 255 bytes, and the rest is room for a number and an ending. */
const STEM_BYTES = 200;

/** A name that every system accepts, that is not hidden, and that a wikilink can hold. */
function nameParts(given: string): { stem: string; ending: string } {
  const name = (given.split(/[\\/]/).at(-1) ?? "").slice(0, 1000).toWellFormed();
  const ending = /^\.\w{1,16}$/.test(extname(name)) ? extname(name) : "";
  const clean = name.slice(0, name.length - ending.length).replace(/[\p{Cc}<>:"|?*]/gu, "-");
  const { read } = new TextEncoder().encodeInto(clean, new Uint8Array(STEM_BYTES));
  const stem = clean.slice(0, read).replace(/^[.\s]+|[.\s]+$/g, "") || "attachment";
  return { stem: isDeviceName(stem) ? `file-${stem}` : stem, ending };
}

function folderSetting(vault: string): string | undefined {
  try {
    return readVaultSettings(vault).attachmentFolderPath;
  } catch (error) {
    throw Refusal.from(
      toFailure(error),
      "The attachment was not saved, since the vault's folder for it is not known. ",
    );
  }
}

/** The folder that the document's vault names for attachments. A setting never leads out of the root, or into hiding (A4). */
function chosenFolder(access: Access, document: DocumentPath): string | undefined {
  const vault = vaultFolderOf(access, document);
  const setting = vault && folderSetting(vault);
  if (!setting) return undefined;
  const { real, root } = access.locate(document, { agent: false });
  const folder = join(/^\.(\/|$)/.test(setting) ? dirname(real) : vault, setting);
  const place = unlessRefused(() => access.locate(folder, { agent: false }));
  return place?.root.folder === root.folder && !access.isHidden(place.path) ? place.real : undefined;
}

function placeFor(access: Access, document: DocumentPath, name: string) {
  const { root } = access.locate(document, { agent: false });
  // A vault may begin above the root, where we do not write.
  const usual = join(root.folder, pathBelow(root.folder, baseOf(access, document)) ?? "", "attachments");
  return access.locate(join(chosenFolder(access, document) ?? usual, name), { agent: false, write: true });
}

const saveFailed = (error: unknown) =>
  error instanceof Refusal
    ? error
    : new Refusal("SAVE_FAILED", `The attachment could not be saved: ${errorCode(error) ?? error}.`);

/** Opens a new file, under the name or the first numbered form of it that is free. */
function claim(access: Access, document: DocumentPath, name: string) {
  const { stem, ending } = nameParts(name);
  for (let count = 1; ; count++) {
    const place = placeFor(access, document, `${stem}${count > 1 ? `-${count}` : ""}${ending}`);
    let removeFolders = () => {};
    try {
      removeFolders = makeFolders(dirname(place.real));
      const takeBack = () => {
        rmSync(place.real, { force: true });
        removeFolders();
      };
      return { real: place.real, takeBack, descriptor: openSync(place.real, "wx") };
    } catch (error) {
      removeFolders();
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code !== "EEXIST" || syscall !== "open") throw saveFailed(error);
    }
  }
}

function saveBytes(access: Access, document: DocumentPath, bytes: Uint8Array, name: string): Attachment {
  const { real, takeBack, descriptor } = claim(access, document, name);
  try {
    writeFileSync(descriptor, bytes);
    fsyncSync(descriptor);
    return { real, takeBack };
  } catch (error) {
    takeBack();
    throw saveFailed(error);
  } finally {
    closeSync(descriptor);
  }
}

/** Saves a file among the document's attachments, and gives its real path. */
export async function saveFile(
  access: Access,
  document: DocumentPath,
  content: Uint8Array | Readable,
  name: string,
): Promise<string> {
  if (content instanceof Uint8Array) return saveBytes(access, document, content, name).real;
  const { real, takeBack, descriptor } = claim(access, document, name);
  try {
    await pipeline(content, createWriteStream(real, { fd: descriptor, flush: true }));
    return real;
  } catch (error) {
    takeBack();
    throw saveFailed(error);
  }
}

/** The names that players expect, where the registry's first choice is another. */
const USUAL_ENDINGS = new Map([
  ["audio/mpeg", "mp3"],
  ["audio/mp4", "m4a"],
  ["video/quicktime", "mov"],
]);

/** Named by its content, so that a call which is retried leaves one file (W6). */
export function saveData(access: Access, document: DocumentPath, { type, bytes }: UrlData): Attachment {
  const hash = versionOf(bytes);
  const kind = /^(image|video|audio)\//.exec(type)?.[1] ?? "file";
  const name = `${kind}-${hash}.${USUAL_ENDINGS.get(type) ?? mime.getExtension(type) ?? "bin"}`;
  const { real } = placeFor(access, document, name);
  const isSaved = reachableStats(real)?.size === BigInt(bytes.length) && readFileSync(real).equals(bytes);
  return isSaved ? { real } : saveBytes(access, document, bytes, name);
}
