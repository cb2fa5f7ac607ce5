import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { parseAddress } from "../../model/link.ts";
import { withSlashes } from "../access/real-path.ts";
import { reachableStats, realPathOrSame } from "../reachable.ts";
import type { Workspace } from "../workspace.ts";
import { type Link, unescaped } from "./links.ts";

/** The absolute path of the file or folder that a link leads to, by the rules that showing it follows. */
export function targetOf({ access, media }: Workspace, from: DocumentPath, link: Link): string | undefined {
  const named = unlessRefused(() => {
    if (link.as !== "own") return media.target(from, unescaped(link), link.as);
    return withSlashes(access.realOf(parseAddress(link.target, access.roots()).path));
  })?.replace(/\/$/, "");
  if (!named || !reachableStats(named)) return undefined;
  // The disk's spelling where it differs only in case or composition. A link to a symlink stays a link to that.
  const real = realPathOrSame(named);
  return real.normalize().toLowerCase() === named.normalize().toLowerCase() ? real : named;
}
