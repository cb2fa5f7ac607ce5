// npm test: builds, then runs every check, and goes on past a failure so that one run shows them all.
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "../build/parts.ts";
import { installChromiumIfMissing } from "../chromium.ts";
import { commandOf, runNode } from "../root.ts";

interface Totals {
  passed: number;
  failed: number;
}

await build();
installChromiumIfMissing();
const reports = mkdtempSync(join(tmpdir(), "onlythis-reports-"));
const summary: string[] = [];
const all: Totals = { passed: 0, failed: 0 };

/** A check that exits badly counts as one failure even if it names no failed test. */
function check(name: string, args: string[], totalsOf?: (report: string) => Totals): void {
  console.log(`\n== ${name}`);
  const report = join(reports, name);
  const ok = runNode(args, { env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report } }) === 0;
  const totals = totalsOf && existsSync(report) ? totalsOf(readFileSync(report, "utf8")) : undefined;
  all.passed += totals?.passed ?? 0;
  all.failed += Math.max(totals?.failed ?? 0, ok ? 0 : 1);
  const tests = totals ? ` (${totals.passed} of ${totals.passed + totals.failed} tests)` : "";
  summary.push(`${name.padEnd(6)} ${ok ? "ok" : "FAILED"}${tests}`);
}

check("lint", [commandOf("@biomejs/biome", "biome"), "check", "--error-on-warnings"]);
check("types", [commandOf("typescript", "tsc")]);
check(
  "unit",
  [commandOf("vitest"), "run", "--reporter=default", "--reporter=json", `--outputFile=${join(reports, "unit")}`],
  (report) => {
    const { numPassedTests, numFailedTests } = JSON.parse(report);
    return { passed: numPassedTests, failed: numFailedTests };
  },
);
check("e2e", [commandOf("playwright"), "test", "--project=e2e", "--reporter=list,json"], (report) => {
  const { expected, unexpected, flaky } = JSON.parse(report).stats;
  return { passed: expected, failed: unexpected + flaky };
});

rmSync(reports, { recursive: true });
console.log(`\n${summary.join("\n")}\n\n${all.passed} passed, ${all.failed} failed`);
process.exitCode = all.failed > 0 ? 1 : 0;
