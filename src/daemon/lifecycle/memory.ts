import { flushCompileCache } from "node:module";

/**
 * V8 suits a busy server: it lets the space for new objects grow to 128 MB, lets garbage reach several times what is
 * live, and keeps both for minutes of idleness. A client starts `onlythis mcp` without flags, so they are set from
 * within. Call this once the start is over, since V8 then refuses the code that it cached under other flags.
 */
export function keepHeapSmall(): void {
  // Written later, the cache would be of no use to the next start.
  flushCompileCache();
  process.getBuiltinModule("node:v8").setFlagsFromString("--optimize-for-size --semi-space-growth-factor=1");
}
