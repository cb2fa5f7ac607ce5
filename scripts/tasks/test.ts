// npm test: builds, then runs every check.
import { build } from "../build/parts.ts";
import { endToEnd, quickChecks, runChecks } from "../checks.ts";
import { installChromiumIfMissing } from "../chromium.ts";

await build();
installChromiumIfMissing();
await runChecks(quickChecks, [endToEnd]);
