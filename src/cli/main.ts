import { enableCompileCache } from "node:module";
import { compileCacheFolder } from "../daemon/project/home.ts";

// The cache serves only what is loaded after it is turned on, so everything else comes through `import()`.
enableCompileCache(compileCacheFolder());

// An agent client waits for its servers before its first request, so their usual start skips the command parser.
if (process.argv.length === 3 && process.argv[2] === "mcp") {
  const { serveMcp } = await import("../mcp/server.ts");
  serveMcp({});
  // The server runs, so the person may just have turned it on again. That can wait until the client has its tools.
  const follow = () => import("./claude-hook.ts").then(({ followSwitch }) => followSwitch(true));
  if (process.env.CLAUDE_PROJECT_DIR) setTimeout(follow, 300).unref();
} else if (process.argv[2] === "claude-hook") {
  const { answerClaudeHook } = await import("./claude-hook.ts");
  await answerClaudeHook(process.argv[3]);
} else {
  const { run } = await import("./program.ts");
  await run(process.argv);
}
