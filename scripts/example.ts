import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../bin/npm.js";
import { root } from "./root.ts";

/** A copy of `example/` to play in. It is kept between runs, with its edits; delete it to start again. */
export function scratchExample(): string {
  const copy = join(cacheFolder, "example");
  if (!existsSync(copy)) cpSync(join(root, "example"), copy, { recursive: true });
  console.error(`This is a scratch copy of the example project: ${copy}`);
  return copy;
}
