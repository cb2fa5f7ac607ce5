// npm start [-- folder]: builds, then opens the folder, or a scratch copy of the example.
import { join } from "node:path";
import { build } from "../build/parts.ts";
import { scratchExample } from "../example.ts";
import { executable, runNode, startFolder } from "../root.ts";

await build();
const args = process.argv.slice(2);
const namesFolder = args.some((arg) => !arg.startsWith("-") || arg.startsWith("--project="));
if (!namesFolder) {
  const example = await scratchExample();
  args.push("--project", example, join(example, "README.md"));
}
process.exitCode = runNode([executable, ...args], { cwd: startFolder });
