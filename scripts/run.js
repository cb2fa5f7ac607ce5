// Every npm script comes through here, so each works on a fresh clone: node scripts/run.js <task> [argument…]
import { fileURLToPath } from "node:url";
import { launch } from "../bin/launcher.js";
import { installPackages } from "./packages.js";

await launch(async () => {
  installPackages(fileURLToPath(new URL("..", import.meta.url)));
  const [task] = process.argv.splice(2, 1);
  await import(`./tasks/${task}.ts`);
});
