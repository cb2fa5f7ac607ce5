import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { npm } from "../../bin/npm.js";
import { root } from "../root.ts";

const PACKAGE = "@napi-rs/xattr";

/** The one native add-on. Its loader is copied as it is, and finds its system's build beside itself. */
export const ADD_ON = { loader: fileURLToPath(import.meta.resolve(PACKAGE)), bundledAs: "xattr.cjs" };

/** npm installs only this system's. */
export const addOnBuilds = (): string[] =>
  globSync(`node_modules/${PACKAGE}-*/*.node`, { cwd: root })
    .sort()
    .map((file) => join(root, file));

/** For a build that is to run on other systems too. Each is checked against the lock file. */
export function installAllAddOnBuilds(): void {
  const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  const names = Object.keys(packages[`node_modules/${PACKAGE}`].optionalDependencies);
  for (const name of names.filter((each) => /-(darwin|linux)-(x64|arm64)/.test(each))) {
    const { version, integrity } = packages[`node_modules/${name}`];
    const folder = join(root, "node_modules", name);
    if (existsSync(join(folder, "package.json"))) continue;
    mkdirSync(folder, { recursive: true });
    const archive = join(folder, npm(folder, "pack", `${name}@${version}`).trim());
    const hash = createHash("sha512").update(readFileSync(archive)).digest("base64");
    if (`sha512-${hash}` !== integrity) throw new Error(`${name} is not what the lock file names.`);
    execFileSync("tar", ["-xzf", archive, "--strip-components=1"], { cwd: folder });
    rmSync(archive);
  }
}
