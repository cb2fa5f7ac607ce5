// npm run dev [-- folder]: the app reloads through Vite, and the daemon is rebuilt and restarted on each change.
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { watch } from "chokidar";
import { createServer } from "vite";
import { openBrowser } from "../../src/daemon/browser.ts";
import { build } from "../build/parts.ts";
import { scratchExample } from "../example.ts";
import { executable, root, runNode, startFolder } from "../root.ts";

await build();
const [folder] = process.argv.slice(2);
const project = folder ? resolve(startFolder, folder) : await scratchExample();
const onlythis = (...args: string[]) =>
  execFileSync(process.execPath, [executable, "--project", project, ...args], { encoding: "utf8" });

const signIn = new URL(/http:\S+/.exec(onlythis("--no-open"))?.[0] ?? "");

// The Host header passes through unchanged, so the daemon sees one origin.
const vite = await createServer({
  configFile: join(root, "vite.config.ts"),
  server: {
    host: "127.0.0.1",
    proxy: { "^/(api/|(media|mock-up|picture-frame)\\?)": { target: signIn.origin, ws: true } },
  },
});
await vite.listen();
const url = new URL(signIn.pathname + signIn.search + signIn.hash, vite.resolvedUrls?.local[0]).href;
console.log(url);
await openBrowser(url);

let restart: NodeJS.Timeout | undefined;
watch(join(root, "src"), { ignoreInitial: true, ignored: join(root, "src/web") }).on("all", () => {
  clearTimeout(restart);
  restart = setTimeout(() => {
    // A daemon gives way to a later build, and keeps its port. A build that fails leaves it running.
    if (runNode(["scripts/run.js", "build", "node"]) === 0) runNode([executable, "--project", project, "start"]);
  }, 100);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => process.exit(runNode([executable, "--project", project, "stop"])));
}
