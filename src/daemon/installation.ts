import { join } from "node:path";
import { readJsonFile } from "./json-file.ts";

/** This file and every bundle in `dist` are two folders below the package's root. */
const packageFolder = join(import.meta.dirname, "../..");

export const webFolder = join(packageFolder, "dist/web");
export const embeddedViewFile = join(packageFolder, "dist/embed/index.html");

export { COMMAND } from "../workspace/command.ts";

/** One copy of the program. */
export interface Build {
  folder: string;
  version: string;
  builtAt: number;
}

function buildIn(folder: string): Build | undefined {
  const { version, builtAt } = readJsonFile<Build>(join(folder, "dist/build.json")) ?? {};
  return version && builtAt ? { folder, version, builtAt } : undefined;
}

export const thisBuild: Build = buildIn(packageFolder) ?? { folder: packageFolder, version: "0.0.0", builtAt: 0 };

/**
 * Whether a daemon of that build should give way to ours: it is older, or its files have been removed or rebuilt, so
 * that it can no longer load its on-demand parts. Two copies of one version never replace each other.
 */
export function isOutdated(build: Build): boolean {
  if ((buildIn(build.folder)?.builtAt ?? 0) !== build.builtAt) return true;
  return (
    build.version !== thisBuild.version && build.version.localeCompare(thisBuild.version, "en", { numeric: true }) < 0
  );
}
