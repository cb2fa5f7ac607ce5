import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { publint } from "publint";
import { npm } from "../../bin/npm.js";
import { commandOf, dist, root, runNode } from "../../scripts/root.ts";
import { echoToolResult, startScriptedProvider } from "../../src/agent/testing/scripted-provider.ts";
import { ChatClient } from "../drawer/fixtures.ts";
import { expect, startDesk, test } from "../harness/index.ts";

const EXTENSION = `import { defineAgent } from "onlythis/agent-kit";
import { defineExtension } from "onlythis/extension-kit";

export const agent = defineAgent({ name: "greeter" });
export default defineExtension((api) => {
  api.registerTool({
    name: "shout",
    label: "Shout",
    description: "Says it louder.",
    parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
    execute: async (_id, { word }) => ({ content: [{ type: "text", text: word.toUpperCase() }], details: undefined }),
  });
});
`;

function pack(folder: string): string {
  const [{ filename }] = JSON.parse(npm(root, "pack", "--json", `--pack-destination=${folder}`));
  return join(folder, filename);
}

/** Installs into a new project in `folder`, and gives the package's place there. */
function installIn(folder: string, source: string): string {
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  npm(folder, "install", source);
  return join(folder, "node_modules/onlythis");
}

/** The checkout as it is now, committed or not, with nothing built or installed. */
function gitUrl(folder: string): string {
  const git = (cwd: string, ...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" });
  const repository = join(folder, "repository");
  mkdirSync(repository);
  for (const path of git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")) {
    if (path && existsSync(join(root, path))) cpSync(join(root, path), join(repository, path));
  }
  git(repository, "init", "--quiet");
  git(repository, "add", "--all");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  git(repository, ...identity, "commit", "--quiet", "--no-verify", "--message=Snapshot");
  return `git+${pathToFileURL(repository)}`;
}

const COPIES: Record<string, (folder: string) => string> = {
  "npm pack": (folder) => installIn(folder, pack(folder)),
  "a git URL": (folder) => {
    npm(folder, "install", "--global", "--prefer-offline", "--ignore-scripts=false", gitUrl(folder));
    return join(npm(folder, "root", "--global").trim(), "onlythis");
  },
  "the plugin": (folder) => {
    cpSync(join(dist, "marketplace/plugins/onlythis"), join(folder, "plugin"), { recursive: true });
    return join(folder, "plugin");
  },
};

for (const [name, install] of Object.entries(COPIES)) {
  test(`the copy from ${name} runs the whole product outside the checkout`, async ({ desk: { folder }, page }) => {
    test.setTimeout(600_000);
    const desk = startDesk({ executable: join(install(folder), "bin/onlythis.js") });
    const model = await startScriptedProvider();
    try {
      const client = await desk.mcp();
      const { text: added } = await client.call("canvas_add_text", { content: "medlar" });
      const picture = await client.call("link_read", { link: /link=(\S+)/.exec(added)?.[1], image: true });
      expect(picture.content.map((block) => block.type)).toContain("image");
      expect(JSON.stringify(await client.readResource({ uri: "ui://canvas/app.html" }))).toContain("<script");
      expect((await client.call("knowledge_query", { query: "medlar" })).text).toContain("board.canvas");

      await desk.open(page, "board.canvas");
      await expect(page.locator("[data-card-id]")).toContainText("medlar");

      desk.write("plan.md", "# Plan\n");
      desk.write(".pi/extensions/shout.ts", EXTENSION);
      await desk.request("trust.set", { trusted: true });
      expect((await desk.cli("call", "shout", '{"word":"quince"}')).stdout).toContain("QUINCE");

      await desk.request("models.addEndpoint", model.endpoint);
      model.play({ call: ["canvas_list", {}] }, echoToolResult);
      const timeline = await new ChatClient(desk).ask("What is on the board?");
      expect(timeline).toContainEqual(
        expect.objectContaining({ kind: "answer", text: expect.stringContaining("medlar") }),
      );
    } finally {
      model.close();
      await desk.close();
    }
  });
}

test("publint passes, and a consumer's tsc checks its use of both kits", async ({ desk: { folder } }) => {
  const tarball = pack(folder);
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    level: "warning",
  });
  expect(messages).toEqual([]);

  installIn(folder, tarball);
  const check = (code: string) => {
    writeFileSync(join(folder, "consumer.ts"), code);
    const tsc = [commandOf("typescript", "tsc"), "--strict", "--module", "nodenext", "consumer.ts"];
    return runNode(tsc, { cwd: folder, stdio: "ignore" });
  };
  expect(check(EXTENSION.replace("word.toUpperCase()", "word.toFixed()"))).not.toBe(0);
  expect(check(EXTENSION)).toBe(0);
  expect(runNode(["consumer.js"], { cwd: folder })).toBe(0);
});
