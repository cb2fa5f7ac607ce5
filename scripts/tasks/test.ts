// npm test: builds, then runs every check.
import { build } from "../build/parts.ts";
import { endToEnd, runChecks, sourceChecks } from "../checks.ts";
import { installChromiumIfMissing } from "../chromium.ts";

await build();
installChromiumIfMissing();
await runChecks(sourceChecks(), [endToEnd]);
