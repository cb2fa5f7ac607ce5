// npm run check:services [-- Playwright argument…]: runs e2e/services against a real Ollama and a real LightRAG.
import { installServices } from "../../e2e/services/install.ts";
import { build } from "../build/parts.ts";
import { installChromiumIfMissing } from "../chromium.ts";
import { runPlaywright } from "../root.ts";

await installServices();
await build();
installChromiumIfMissing();
process.exitCode = runPlaywright("services", [...process.argv.slice(2), "--workers=1"]);
