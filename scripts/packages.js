import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npm } from "../bin/npm.js";

/** Installs the packages that `folder` lists, unless that was done since its list or lock file last changed. */
export function installPackages(folder) {
  const lists = ["package.json", "package-lock.json"].map((name) => join(folder, name)).filter(existsSync);
  const hash = createHash("sha1").update(lists.map((file) => readFileSync(file, "utf8")).join());
  const wanted = `${process.platform} ${process.arch} ${hash.digest("hex")}`;
  const stamp = join(folder, "node_modules", ".installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;

  console.error(`Installing packages in ${folder}`);
  npm(folder, "install", "--no-save", "--include=dev");
  writeFileSync(stamp, wanted);
}
