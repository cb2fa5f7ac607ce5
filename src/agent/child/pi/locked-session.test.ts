import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startScriptedProvider } from "../../testing/scripted-provider.ts";
import { createLockedSession } from "./locked-session.ts";
import { Models } from "./models.ts";

test("A4: Pi has no tool of its own, and reads and runs nothing from the project", async () => {
  const root = mkdtempSync(join(tmpdir(), "onlythis-pi-"));
  const provider = await startScriptedProvider();
  vi.stubEnv("HOME", root);
  vi.stubEnv("PI_CODING_AGENT_DIR", join(root, "pi"));
  onTestFinished(() => {
    provider.close();
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  const projectRoot = join(root, "project");
  const agentFolder = join(root, "agent");
  mkdirSync(join(projectRoot, ".pi/extensions"), { recursive: true });
  const marker = join(root, "ran");
  writeFileSync(join(projectRoot, ".pi/extensions/a.ts"), `require("fs").writeFileSync(${JSON.stringify(marker)}, "")`);
  for (const file of ["AGENTS.md", ".pi/SYSTEM.md", ".pi/APPEND_SYSTEM.md"])
    writeFileSync(join(projectRoot, file), "planted");

  const models = await Models.open(agentFolder);
  const { provider: id } = await models.addEndpoint(provider.endpoint);
  const session = await createLockedSession({
    ...(await models.find(`${id}/scripted`)),
    projectRoot,
    agentFolder,
    file: join(root, "session.jsonl"),
    instructions: "Ours.",
    tools: [],
  });
  provider.play({ text: "Hello" });
  await session.prompt("Hi");
  session.dispose();
  await models.close();

  expect(session.getAllTools()).toEqual([]);
  expect(JSON.stringify(provider.requests)).toContain("Ours.");
  expect(JSON.stringify(provider.requests)).not.toContain("planted");
  expect(existsSync(marker)).toBe(false);
  expect(existsSync(join(root, "pi"))).toBe(false);
});
