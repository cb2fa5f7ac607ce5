import { flushCompileCache } from "node:module";

/**
 * V8 suits a busy server: it lets the space for new objects grow to 128 MB, lets garbage reach several times what is
 * live, and keeps both for minutes of idleness. A client starts `onlythis mcp` without flags, so they are set from
 * within. Call this once the start is over, since V8 then refuses the code that it cached under other flags.
 */
export function keepHeapSmall(flags: string): void {
  // Written later, the cache would be of no use to the next start.
  flushCompileCache();
  process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}

/** For `onlythis mcp`, which only passes messages on. */
export const SMALLEST_HEAP = "--optimize-for-size --semi-space-growth-factor=1";
/** For the daemon. With no room to grow, it would spend more on collecting than on a large board or page. */
export const WORKING_HEAP = "--optimize-for-size --heap-growing-percent=60";

/** glibc gives each thread an arena, and keeps what is freed there: 10 MB for the threads that V8 compiles on. */
export const ONE_ARENA = { MALLOC_ARENA_MAX: "1" };
