// npm run build [part…]: builds into dist/, and skips a part whose sources have not changed.
import { build } from "../build/parts.ts";

await build(...process.argv.slice(2));
