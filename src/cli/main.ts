import { enableCompileCache } from "node:module";
import { compileCacheFolder } from "../daemon/project/home.ts";

// The cache serves only what is loaded after it is turned on, so everything else comes through `import()`.
enableCompileCache(compileCacheFolder());
const { run } = await import("./program.ts");
await run(process.argv);
