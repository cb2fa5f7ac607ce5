import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../../model/errors.ts";
import { ifReachable, withSlashes } from "./paths.ts";

/** Characters that pass for a plain one, or for none, such as the narrow space in a macOS screenshot's name. */
const DISGUISED = /[[\p{Zs}--[ ]]\p{Default_Ignorable_Code_Point}‘’“”\u2010\u2011]/gv;
const PLAIN: Record<string, string> = { "‘": "'", "’": "'", "“": '"', "”": '"', "\u2010": "-", "\u2011": "-" };

const asSeen = (name: string): string =>
  name.replace(DISGUISED, (sign) => PLAIN[sign] ?? (/\p{Zs}/u.test(sign) ? " " : "")).normalize();

/** The path that a missing one can be taken for, by the name of its file or of a folder. Its end need not exist. */
export function lookAlikeOf(real: string): string | undefined {
  if (existsSync(real) || dirname(real) === real) return undefined;
  const otherFolder = lookAlikeOf(dirname(real));
  const [folder, name] = [otherFolder ?? dirname(real), basename(real)];
  const seen = asSeen(name);
  const names = ifReachable(() => readdirSync(folder))?.filter((each) => asSeen(each) === seen) ?? [];
  const twin = names.includes(name) ? undefined : names[0];
  return otherFolder || twin ? withSlashes(join(folder, twin ?? name)) : undefined;
}

/** A hint that gave only the name would seem to repeat what was asked for. */
export function hintAtLookAlike(path: string): string {
  const escaped = (sign: string) =>
    sign.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `Did you mean ${path}? It only looks the same: it is spelt ${JSON.stringify(path).replace(DISGUISED, escaped)}.`;
}

/** Nobody could tell the two apart. A file may still be renamed to the look-alike of its own name. */
export function refuseTwin(access: { pathOf(real: string): string }, real: string, movingFrom?: string): void {
  const found = lookAlikeOf(real);
  const twin = found && access.pathOf(found);
  if (!twin || twin === movingFrom) return;
  throw new Refusal(
    "CONFLICT",
    `${access.pathOf(real)} was not made, since a name there looks like it.`,
    hintAtLookAlike(twin),
  );
}
