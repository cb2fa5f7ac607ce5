import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, systemReason } from "../../model/errors.ts";
import { parseSettings } from "../../model/json/settings.ts";
import type { VaultSettings } from "../../model/wire/files.ts";
import type { Access } from "../access/access.ts";
import { statOf } from "../disk/disk.ts";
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

const stored = z.object({ strictLineBreaks: z.boolean().default(false), attachmentFolderPath: z.string().optional() });

/** What a vault with no settings has. Pages are also shown so while its settings are damaged. */
export const DEFAULT_VAULT_SETTINGS: VaultSettings = { strictLineBreaks: false };

function textOf(file: string): string {
  try {
    const stats = statOf(file);
    if (stats && !(stats.isFile() && stats.size <= LARGEST_SETTINGS_BYTES))
      throw new Error("it is not a plain file of up to 1 MB");
    return stats ? readFileSync(file, "utf8") : "";
  } catch (error) {
    throw new Refusal("UNREADABLE", `${file} cannot be read (${systemReason(error)}).`, "Mend the file.");
  }
}

/** A setting that is missing has its default, as in Obsidian. Damaged ones are refused, since they may say otherwise. */
export function readVaultSettings(vault: string): VaultSettings {
  const file = settingsFileOf(vault);
  return parseSettings(textOf(file), file, stored);
}
