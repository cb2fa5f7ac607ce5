import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import type { DocumentPath } from "../../model/document.ts";
import { orNothing } from "../../model/errors.ts";
import { parseJson } from "../../model/json/parse.ts";
import type { VaultSettings } from "../../model/wire/files.ts";
import type { Access } from "../access/access.ts";
import { reachableStats, withSlashes } from "../disk/paths.ts";

/** The Obsidian vault that a document is in: the nearest folder that holds `.obsidian`. It may begin above the root. */
export function vaultFolderOf(access: Access, document: DocumentPath): string | undefined {
  const { real } = access.locate(document, { agent: false });
  for (let folder = dirname(real); folder !== dirname(folder); folder = dirname(folder)) {
    if (reachableStats(join(folder, ".obsidian"))) return withSlashes(folder);
  }
  return undefined;
}

export const settingsFileOf = (vault: string): string => withSlashes(join(vault, ".obsidian", "app.json"));

const LARGEST_SETTINGS_BYTES = 1_000_000;

const stored = z
  .object({ strictLineBreaks: z.boolean().catch(false), attachmentFolderPath: z.string().optional().catch(undefined) })
  .catch({ strictLineBreaks: false });

/** A setting that is missing or damaged has its default, as in Obsidian. */
export function readVaultSettings(vault: string): VaultSettings {
  const file = settingsFileOf(vault);
  const stats = reachableStats(file);
  const isReadable = stats?.isFile() && stats.size <= LARGEST_SETTINGS_BYTES;
  return stored.parse(isReadable ? orNothing(() => parseJson(readFileSync(file, "utf8"), file)) : undefined);
}
