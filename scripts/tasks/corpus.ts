// npm run check:corpus -- <folder> [Playwright argument…]: runs e2e/corpus on a folder of real files.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "../build/parts.ts";
import { installChromiumIfMissing } from "../chromium.ts";
import { runPlaywright, startFolder } from "../root.ts";

const [folder, ...rest] = process.argv.slice(2);
const corpus = folder && resolve(startFolder, folder);
if (!corpus || !existsSync(corpus)) {
  console.error(`${corpus ? `${corpus} does not exist. ` : ""}Usage: npm run check:corpus -- <folder>`);
  process.exit(2);
}

await build();
installChromiumIfMissing();
process.exitCode = runPlaywright("corpus", rest, {
  env: { ...process.env, CORPUS: corpus },
});
