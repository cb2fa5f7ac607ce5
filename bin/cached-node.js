import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { cacheFolder, npm } from "./npm.js";

const windows = process.platform === "win32";

/** Holds the path of the installed Node. It is written last, so half an install is never used. */
const record = join(cacheFolder, "node-24.path");

function recordedNode() {
  const node = existsSync(record) ? readFileSync(record, "utf8") : "";
  return existsSync(node) ? node : undefined;
}

function installFromCondaForge(folder) {
  const prefix = join(folder, "conda");
  const from = ["--override-channels", "--channel", "conda-forge", "--root-prefix", join(cacheFolder, "micromamba")];
  const { status } = spawnSync("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...from, "nodejs=24"], {
    cwd: folder,
    // Standard output may be an MCP client's channel.
    stdio: ["ignore", 2, 2],
  });
  return status === 0 ? join(prefix, windows ? "node.exe" : "bin/node") : undefined;
}

/** The npm package with Node for a system. Windows on ARM has none of Node 24, and onlythis runs on 22 as well. */
export function nodePackage(platform, arch) {
  const system = `${platform === "win32" ? "win" : platform}-${arch}`;
  const name = system === "darwin-arm64" ? `node-bin-${system}` : `node-${system}`;
  return { name, version: system === "win-arm64" ? "22.23.2" : "24.18.1" };
}

/** Takes the binary that the `node` package's install script would fetch, without running that script. */
function installFromNpm(folder) {
  const { name, version } = nodePackage(process.platform, process.arch);
  writeFileSync(join(folder, "package.json"), "{}");
  npm(folder, "install", `${name}@${version}`);
  return join(folder, "node_modules", name, "bin", windows ? "node.exe" : "node");
}

/** Each attempt has a folder of its own, since several agent clients may start at once. */
function installNode() {
  console.error(`Installing Node 24, once, into ${cacheFolder}.`);
  mkdirSync(cacheFolder, { recursive: true });
  const folder = mkdtempSync(join(cacheFolder, "node-24-"));
  let published = false;
  try {
    const node = installFromCondaForge(folder) ?? installFromNpm(folder);
    if (spawnSync(node, ["--version"]).status !== 0) throw new Error(`${node} does not run on this system.`);
    if (!recordedNode()) {
      writeFileSync(join(folder, "path"), node);
      renameSync(join(folder, "path"), record);
      published = true;
    }
    return recordedNode();
  } finally {
    if (!published) rmSync(folder, { recursive: true });
  }
}

export function rerunOnCachedNode() {
  console.error(
    `onlythis needs Node 22.19 or 24 and later. This is ${process.version}, so it runs on its own Node 24.`,
  );
  let node;
  try {
    node = recordedNode() ?? installNode();
  } catch (error) {
    console.error(`Cannot install Node 24: ${error.message}\nInstall a current Node, then run this again.`);
    process.exit(1);
  }

  process.env.PATH = [dirname(node), process.env.PATH].filter(Boolean).join(delimiter);
  const child = spawn(node, process.argv.slice(1), { stdio: "inherit", windowsHide: true });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
