// npm run check:platforms [-- Playwright argument…]: runs e2e/platforms in Firefox, in WebKit and under Wine.
import { installPlatforms } from "../../e2e/platforms/install.ts";
import { build } from "../build/parts.ts";
import { runPlaywright } from "../root.ts";

installPlatforms();
await build();
process.exitCode = runPlaywright("platforms", [...process.argv.slice(2), "--workers=1"]);
