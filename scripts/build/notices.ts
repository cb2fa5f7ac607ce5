import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^[^\0]*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder: string): string {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  // A package that wraps a library in WebAssembly may keep that library's licence beside it.
  const texts = [folder, join(folder, "codec")]
    .flatMap((each) => (existsSync(each) ? readdirSync(each, { withFileTypes: true }) : []))
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8").trim());
  return [`${name} ${version} (${license ?? "see below"}) ${repository?.url ?? repository ?? ""}`, ...texts].join(
    "\n\n",
  );
}

/** Other people's code and fonts ship inside our bundles, so their licences ship beside them. */
export function writeNotices(outFolder: string, files: string[]): void {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...folders].filter((folder) => existsSync(join(folder, "package.json"))).map(noticeOf);
  if (notices.length === 0) return;
  writeFileSync(join(outFolder, "THIRD-PARTY-LICENSES.txt"), `${notices.sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
