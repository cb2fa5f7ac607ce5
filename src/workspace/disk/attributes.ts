import { chmodSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";

type AddOn = typeof import("@napi-rs/xattr");

/** Where Linux keeps a file's access list. */
const ACL = "system.posix_acl_access";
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

function namesOn(xattr: AddOn, real: string): string[] {
  try {
    return xattr.listAttributesSync(real);
  } catch (error) {
    // Disks that have none say so in many ways. Any other failure is a name that is not UTF-8, and hides them all.
    if (String(error).includes("(os error ")) return [];
    throw error;
  }
}

/** A cloud's or a network's disk may show facts of its own as attributes. Nobody can set those, so nobody has. */
function cannotBeSet(error: unknown): boolean {
  const { EACCES, ENOSYS, ENOTSUP, EOPNOTSUPP, EPERM } = constants.errno;
  return [EACCES, ENOSYS, ENOTSUP, EOPNOTSUPP, EPERM].some((code) => String(error).includes(`(os error ${code})`));
}

/** Gives a new file the extended attributes of the one that it is to replace (W3). Node has no call for them. Set its mode afterwards. */
export function copyAttributes(from: string, to: string): void {
  if (addOn === undefined) addOn = load();
  if (!addOn) return;
  const names = namesOn(addOn, from).filter((name) => !OF_THE_BYTES.test(name));
  // A new file takes its folder's default list, which the old one may not have.
  if (!names.includes(ACL) && namesOn(addOn, to).includes(ACL)) addOn.removeAttributeSync(to, ACL);
  // The umask, or that default list, may have left us no right to write to it.
  if (names.length > 0) chmodSync(to, 0o600);
  // The list comes last, since it may take away our own right to write.
  for (const name of names.sort((a, b) => Number(a === ACL) - Number(b === ACL))) {
    try {
      const value = addOn.getAttributeSync(from, name);
      if (value) addOn.setAttributeSync(to, name, value);
    } catch (error) {
      if (name === ACL || (NEEDED.test(name) && !cannotBeSet(error))) throw error;
    }
  }
}
