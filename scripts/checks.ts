import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import type { JsonTestResults } from "vitest/node";
import { commandOf, root } from "./root.ts";

interface Totals {
  passed: number;
  failed: number;
  /** Named again at the very end, since that is all that some logs keep. */
  failures?: string[];
}

export interface Check {
  name: string;
  /** Node's arguments. A test runner writes its JSON report to `report`. */
  args(report: string): string[];
  totalsOf?(report: string): Totals;
}

/** These need no build. The slowest is last, and is given `options`. */
export const sourceChecks = (...options: string[]): Check[] => [
  { name: "lint", args: () => [commandOf("@biomejs/biome", "biome"), "check", "--error-on-warnings"] },
  { name: "types", args: () => [commandOf("typescript", "tsc")] },
  {
    name: "unit",
    args: (report) => [
      commandOf("vitest"),
      "run",
      "--reporter=default",
      "--reporter=json",
      `--outputFile=${report}`,
      ...options,
    ],
    totalsOf(report) {
      const { numPassedTests, numFailedTests, testResults }: JsonTestResults = JSON.parse(report);
      const failures = testResults
        .flatMap((file) => file.assertionResults)
        .filter(({ status }) => status === "failed")
        .map(({ fullName, failureMessages }) => `${fullName}: ${failureMessages?.[0]?.slice(0, 600)}`);
      return { passed: numPassedTests, failed: numFailedTests, failures };
    },
  },
];

export const endToEnd: Check = {
  name: "e2e",
  args: () => [commandOf("playwright"), "test", "--project=e2e", "--reporter=list,json"],
  totalsOf(report) {
    const { expected, unexpected, flaky } = JSON.parse(report).stats;
    return { passed: expected, failed: unexpected + flaky };
  },
};

/** Starts a check. What it prints waits until `finish` is called, so that checks which run together do not mix. */
function start({ name, args, totalsOf }: Check, report: string) {
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const child = spawn(process.execPath, args(report), { cwd: root, env, stdio: ["ignore", "pipe", "pipe"] });
  const [out, errors] = [child.stdout.pipe(new PassThrough()), child.stderr.pipe(new PassThrough())];
  const closed = once(child, "close");
  return async function finish() {
    console.log(`\n== ${name}`);
    out.pipe(process.stdout);
    errors.pipe(process.stderr);
    const [[code]] = await Promise.all([closed, once(out, "end"), once(errors, "end")]);
    const totals = totalsOf && existsSync(report) ? totalsOf(readFileSync(report, "utf8")) : undefined;
    const tests = totals ? ` (${totals.passed} of ${totals.passed + totals.failed} tests)` : "";
    const named = totals?.failures?.map((failure) => `\n       ${failure}`) ?? [];
    return {
      line: `${name.padEnd(6)} ${code === 0 ? "ok" : "FAILED"}${tests}${named.join("")}`,
      passed: totals?.passed ?? 0,
      // A check that exits badly counts as one failure even if it names no failed test.
      failed: Math.max(totals?.failed ?? 0, code === 0 ? 0 : 1),
    };
  };
}

/** Runs the stages in turn, and a stage's checks side by side. It goes on past a failure, so one run shows them all. */
export async function runChecks(...stages: Check[][]): Promise<void> {
  const reports = mkdtempSync(join(tmpdir(), "onlythis-reports-"));
  const results: (Totals & { line: string })[] = [];
  for (const stage of stages)
    for (const finish of stage.map((check) => start(check, join(reports, check.name)))) results.push(await finish());
  rmSync(reports, { recursive: true });
  const sum = (count: "passed" | "failed") => results.reduce((total, result) => total + result[count], 0);
  console.log(`\n${results.map(({ line }) => line).join("\n")}\n\n${sum("passed")} passed, ${sum("failed")} failed`);
  process.exitCode = sum("failed") > 0 ? 1 : 0;
}
