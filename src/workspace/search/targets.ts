import { realpathSync } from "node:fs";
import { sep } from "node:path";
import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { parseLink } from "../../model/pointer/link.ts";
import { ifReachable } from "../tree/disk.ts";
import type { Workspace } from "../workspace.ts";
import type { Link } from "./links.ts";

export const withSlashes = (path: string): string => path.replaceAll(sep, "/");

/** The absolute path of the file or folder that a link leads to, by the rules that showing it follows. */
export function targetOf({ access, media }: Workspace, from: DocumentPath, { as, target }: Link): string | undefined {
  const named = unlessRefused(() =>
    as === "own" ? access.realOf(parseLink(target, access.roots()).path) : media.target(from, target, as),
  );
  const real = named && ifReachable(() => realpathSync.native(named));
  if (!named || !real) return undefined;
  // The disk's spelling where it differs only in case or composition. A link to a symlink stays a link to that.
  const key = (path: string) => withSlashes(path).normalize().toLowerCase();
  return withSlashes(key(real) === key(named) ? real : named);
}
