import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { parseAddress } from "../../model/link.ts";
import { type Link, unescaped } from "../../model/page/links.ts";
import type { Access } from "../access/access.ts";
import { reachableStats, realPathOrSame, withSlashes } from "../disk/paths.ts";
import type { Media } from "../media/media.ts";

/** The absolute path of the file or folder that a link leads to, by the rules that showing it follows. */
export function targetOf(
  { access, media }: { access: Access; media: Media },
  from: DocumentPath,
  link: Link,
): string | undefined {
  const named = unlessRefused(() => {
    if (link.as !== "own") return media.target(from, unescaped(link), link.as);
    return withSlashes(access.realOf(parseAddress(link.target, access.roots()).path));
  })?.replace(/\/$/, "");
  if (!named || !reachableStats(named)) return undefined;
  // The disk's spelling where it differs only in case or composition. A link to a symlink stays a link to that.
  const real = realPathOrSame(named);
  return real.normalize().toLowerCase() === named.normalize().toLowerCase() ? real : named;
}
