import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

type AddOn = typeof import("@napi-rs/xattr");

/** Where Linux keeps a file's access list. */
const ACL = "system.posix_acl_access";
/** What people and their programs set. A save that would lose one fails. The system may refuse to share its own. */
const NEEDED = /^(user\.|system\.posix_acl_access$|com\.apple\.(metadata:_kMDItemUserTags|FinderInfo)$)/;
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

/** Gives a new file the extended attributes of the one that it is to replace (W3). Node has no call for them. */
export function copyAttributes(from: string, to: string): void {
  if (addOn === undefined) addOn = load();
  if (!addOn) return;
  const names = namesOn(addOn, from).filter((name) => !OF_THE_BYTES.test(name));
  // A new file takes its folder's default list, which the old one may not have.
  if (!names.includes(ACL) && namesOn(addOn, to).includes(ACL)) addOn.removeAttributeSync(to, ACL);
  // The list comes last, since it may take away our own right to write.
  for (const name of names.sort((a, b) => Number(a === ACL) - Number(b === ACL))) {
    try {
      const value = addOn.getAttributeSync(from, name);
      if (value) addOn.setAttributeSync(to, name, value);
    } catch (error) {
      if (NEEDED.test(name)) throw error;
    }
  }
}
