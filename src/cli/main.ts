import { enableCompileCache } from "node:module";
import { compileCacheFolder } from "../daemon/project/home.ts";

// The cache serves only what is loaded after it is turned on, so everything else comes through `import()`.
enableCompileCache(compileCacheFolder());

// An agent client waits for its servers before its first request, so their usual start skips the command parser.
if (process.argv.length === 3 && process.argv[2] === "mcp") {
  const { serveMcp } = await import("../mcp/server.ts");
  serveMcp({});
} else {
  const { run } = await import("./program.ts");
  await run(process.argv);
}
