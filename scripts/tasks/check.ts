// npm run check: lint, types and unit tests.
import { quickChecks, runChecks } from "../checks.ts";

await runChecks(quickChecks);
