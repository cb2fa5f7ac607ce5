import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestWorkspace } from "../workspace/testing/workspace.ts";
import { hooksOffIn } from "./claude-settings.ts";

test("P10: settings with a BOM, which Claude Code obeys, are seen to turn the hooks off", () => {
  const { projectRoot } = openTestWorkspace({ ".claude/settings.json": '\uFEFF{"disableAllHooks": true}\r\n' });
  vi.stubEnv("CLAUDE_CONFIG_DIR", join(projectRoot, "none"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(hooksOffIn([projectRoot], false)).toBe(join(projectRoot, ".claude/settings.json"));
});
