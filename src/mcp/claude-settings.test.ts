import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestWorkspace } from "../workspace/testing/workspace.ts";
import { hooksOffIn, settingsFaults } from "./claude-settings.ts";

test("P10: settings with a BOM, which Claude Code obeys, are seen to turn the hooks off", () => {
  const { projectRoot } = openTestWorkspace({ ".claude/settings.json": '\uFEFF{"disableAllHooks": true}\r\n' });
  vi.stubEnv("CLAUDE_CONFIG_DIR", join(projectRoot, "none"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(hooksOffIn([projectRoot], false)).toBe(join(projectRoot, ".claude/settings.json"));
});

test.each([
  ['{"disableAllHooks": false,}', "is not valid JSON at line 1, column 27"],
  ['{"disableAllHooks": 0}', "disableAllHooks has a value of the wrong type"],
  ['{"disableAllHooks": false, "enabledPlugins": {"a@b": "no"}}', "enabledPlugins.a@b has a value of the wrong type"],
])("P10: the settings %s, which Claude Code skips, are named and turn no hooks back on", (local, fault) => {
  const { projectRoot } = openTestWorkspace({
    ".claude/settings.json": { disableAllHooks: true },
    ".claude/settings.local.json": local,
  });
  vi.stubEnv("CLAUDE_CONFIG_DIR", join(projectRoot, "none"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(hooksOffIn([projectRoot], false)).toBe(join(projectRoot, ".claude/settings.json"));
  expect(settingsFaults([projectRoot])).toEqual([expect.stringContaining(fault)]);
});
