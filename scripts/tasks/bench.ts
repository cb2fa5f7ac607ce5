// npm run bench [suite…]: measures the built product with each suite in bench/suites, and prints Markdown tables.
// `suite:a,b` runs only those cases, where the suite names them.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { basename, join } from "node:path";
import { printRow, TABLE_HEAD } from "../../bench/row.ts";
import { build } from "../build/parts.ts";
import { installChromiumIfMissing } from "../chromium.ts";
import { root } from "../root.ts";

const suites = readdirSync(join(root, "bench/suites"))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => basename(file, ".ts"));
const asked = (process.argv.length > 2 ? process.argv.slice(2) : suites).map((word) => word.split(":"));
const [unknown] = asked.find(([name = ""]) => !suites.includes(name)) ?? [];
if (unknown) {
  console.error(`There is no suite named "${unknown}". The suites are: ${suites.join(", ")}.`);
  process.exit(2);
}

await build();
installChromiumIfMissing();
const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}, ${process.platform}, Node ${process.version}`,
);
for (const [name, cases] of asked) {
  const { default: measure } = await import(`../../bench/suites/${name}.ts`);
  console.log(`\n## ${name}\n\n${TABLE_HEAD}`);
  for await (const row of await measure(cases?.split(","))) console.log(printRow(row));
}
