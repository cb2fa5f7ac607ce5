import { chmodSync, lstatSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Work } from "../../model/work.ts";
import { ifReachable } from "./paths.ts";

export type Attributes = Map<string, Buffer>;

type AddOn = typeof import("@napi-rs/xattr");

/** Where Linux keeps a file's access list. */
const ACL = "system.posix_acl_access";
/** With the one that a folder hands to what is made in it. */
const LISTS = [ACL, "system.posix_acl_default"];
/** What is asked for by name where the names cannot be listed. */
const WELL_KNOWN = [...LISTS, "user.xdg.tags", "user.xdg.comment"];
/** What people and their programs set. A save that would lose one fails. The system may refuse to share its own. */
const NEEDED = /^(user\.|com\.apple\.(metadata:_kMDItemUserTags|FinderInfo)$)/;
/** These vouch for the old bytes, or hold them. */
const OF_THE_BYTES = /^(security\.(capability|ima|evm)|com\.apple\.(decmpfs|cs\..*))$/;

let addOn: AddOn | null | undefined;

/** Null where there is no build of it, as on Windows. */
function load(): AddOn | null {
  if (process.platform === "win32") return null;
  try {
    return createRequire(import.meta.url)(fileURLToPath(import.meta.resolve("@napi-rs/xattr")));
  } catch (error) {
    console.error("Extended attributes cannot be kept on this system.", error);
    return null;
  }
}

function loaded(): AddOn | null {
  if (addOn === undefined) addOn = load();
  return addOn;
}

/** Undefined if one of them is not UTF-8, which hides them all from the add-on. */
function namesOn(real: string): string[] | undefined {
  try {
    return loaded()?.listAttributesSync(real) ?? [];
  } catch (error) {
    // Disks that have none say so in many ways.
    return String(error).includes("(os error ") ? [] : undefined;
  }
}

/** Such a file keeps them only by staying the same file. */
export const hasUnlistedAttributes = (real: string): boolean => namesOn(real) === undefined;

/** A cloud's or a network's disk may show facts of its own as attributes. Nobody can set those, so nobody has. */
function cannotBeSet(error: unknown): boolean {
  const { EACCES, ENOSYS, ENOTSUP, EOPNOTSUPP, EPERM } = constants.errno;
  return [EACCES, ENOSYS, ENOTSUP, EOPNOTSUPP, EPERM].some((code) => String(error).includes(`(os error ${code})`));
}

const isLoss = (name: string, error: unknown) => name === ACL || (NEEDED.test(name) && !cannotBeSet(error));

/** Node has no call for them. */
export function attributesOf(real: string): Attributes {
  const attributes: Attributes = new Map();
  for (const name of namesOn(real) ?? WELL_KNOWN) {
    try {
      const value = !OF_THE_BYTES.test(name) && loaded()?.getAttributeSync(real, name);
      if (value) attributes.set(name, value);
    } catch (error) {
      if (isLoss(name, error)) throw error;
    }
  }
  return attributes;
}

/** Gives a new file the extended attributes of the one that it stands for (W3). Set its mode afterwards. */
export function setAttributes(real: string, attributes: Attributes): void {
  const xattr = loaded();
  if (!xattr) return;
  // A new file takes its folder's default list, which the old one may not have.
  for (const name of namesOn(real) ?? [])
    if (LISTS.includes(name) && !attributes.has(name)) xattr.removeAttributeSync(real, name);
  // The umask, or that default list, may have left us no right to write to it.
  if (attributes.size > 0) chmodSync(real, 0o600);
  // The list comes last, since it may take away our own right to write.
  for (const [name, value] of [...attributes].sort(([a], [b]) => Number(a === ACL) - Number(b === ACL))) {
    try {
      xattr.setAttributeSync(real, name, value);
    } catch (error) {
      if (isLoss(name, error)) throw error;
    }
  }
}

/** Gives a copy of a file or folder, and all in it, the attributes and mode of its original, as far as its disk takes them. */
export function* copyingAttributes(from: string, to: string): Work {
  const stats = lstatSync(from, { throwIfNoEntry: false });
  if (!stats || stats.isSymbolicLink()) return;
  if (stats.isDirectory())
    for (const name of readdirSync(to)) yield* copyingAttributes(join(from, name), join(to, name));
  const attributes = attributesOf(from);
  try {
    setAttributes(to, attributes);
  } catch (error) {
    if (!cannotBeSet(error)) throw error;
  }
  // `cpSync` gives a folder the default mode.
  if (attributes.size > 0 || stats.isDirectory()) ifReachable(() => chmodSync(to, stats.mode));
  yield;
}
