// npm run check:platforms [-- Playwright argument…]: runs e2e/platforms in Firefox, in WebKit and under Wine.
import { installPlatforms } from "../../e2e/platforms/install.ts";
import { build } from "../build/parts.ts";
import { commandOf, runNode } from "../root.ts";

installPlatforms();
await build();
process.exitCode = runNode([
  commandOf("playwright"),
  "test",
  ...process.argv.slice(2),
  "--project=platforms",
  "--workers=1",
]);
