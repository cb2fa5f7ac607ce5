// npm run check: lint, types and the quick unit tests.
import { runChecks, sourceChecks } from "../checks.ts";

await runChecks(sourceChecks("--tags-filter=!slow"));
