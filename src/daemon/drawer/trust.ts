import { isAbsolute, relative, sep } from "node:path";
import { findSources, type Source, sourceHash } from "../../agent/sources.ts";
import { Refusal } from "../../model/errors.ts";
import type { TrustState } from "../../model/wire/drawer.ts";
import { withSlashes } from "../../workspace/disk/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export type TrustStore = Pick<Workspace, "projectRoot" | "records">;

const SCOPE = "trust";
const KEY = "files";

export interface Survey {
  state: TrustState;
  sources: Source[];
  /** Those whose files are all as they were when the person trusted them. */
  runnable: Source[];
  hashes: [real: string, hash: string][];
}

/** Reads the files afresh each time, so that a change which a watcher missed cannot run (A4). */
export function surveyTrust({ projectRoot, records }: TrustStore): Survey {
  const sources = findSources(projectRoot);
  const trusted = new Map(records.get<Survey["hashes"]>(SCOPE, KEY));
  const hashes = [...new Map(sources.flatMap((source) => [...source.hashes]))];
  const files = hashes.map(([real, hash]): TrustState["files"][number] => {
    const path = relative(projectRoot, real);
    const isOutside = path.startsWith(`..${sep}`) || isAbsolute(path);
    const state = trusted.get(real) === hash ? "trusted" : trusted.has(real) ? "changed" : "new";
    return { path: withSlashes(isOutside ? real : path), state };
  });
  return {
    state: {
      files,
      trusted: files.length > 0 && files.every(({ state }) => state === "trusted"),
      digest: sourceHash(JSON.stringify(hashes)),
    },
    sources,
    runnable: sources.filter((source) => [...source.hashes].every(([real, hash]) => trusted.get(real) === hash)),
    hashes,
  };
}

export function storeTrust(workspace: TrustStore, trusted: boolean, shownDigest?: string): void {
  if (!trusted) return void workspace.records.delete(SCOPE, KEY);
  const { state, hashes } = surveyTrust(workspace);
  if (shownDigest !== undefined && shownDigest !== state.digest) {
    throw new Refusal("CONFLICT", "The files changed while you were looking at them.", "Review them again.");
  }
  workspace.records.set(SCOPE, KEY, hashes);
}
