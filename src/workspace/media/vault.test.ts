import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTestWorkspace } from "../testing/workspace.ts";
import { readVaultSettings, vaultFolderOf } from "./vault.ts";

test.each([
  ['{"strictLineBreaks":true,"attachmentFolderPath":"a"}', { strictLineBreaks: true, attachmentFolderPath: "a" }],
  ['{"attachmentFolderPath":"a","other":7}', { strictLineBreaks: false, attachmentFolderPath: "a" }],
  ["", { strictLineBreaks: false }],
])("a vault with the settings %s reads as %j", (written, settings) => {
  const { workspace, projectRoot } = openTestWorkspace({ "v/.obsidian/app.json": written });
  expect(vaultFolderOf(workspace.access, "page.md")).toBeUndefined();
  expect(vaultFolderOf(workspace.access, "v/notes/page.md")).toBe(join(projectRoot, "v"));
  expect(readVaultSettings(join(projectRoot, "v"))).toEqual(settings);
});

test.each([
  ["Files/Pictures", "v/Files/Pictures/a.png"],
  ["/", "v/a.png"],
  ["./", "v/notes/a.png"],
  ["./my assets", "v/notes/my assets/a.png"],
  [undefined, "v/attachments/a.png"],
  ["../../elsewhere", "v/attachments/a.png"],
  [".obsidian/plugins", "v/attachments/a.png"],
])("A4: with the attachment folder %j, a pasted file is %s", async (attachmentFolderPath, saved) => {
  const { workspace, projectRoot } = openTestWorkspace({ "v/.obsidian/app.json": { attachmentFolderPath } });
  const { path, reference } = await workspace.media.saveAttachment("v/notes/page.md", new Uint8Array(1), "a.png");
  expect(path).toBe(saved);
  expect(workspace.media.target("v/notes/page.md", reference, "url")).toBe(join(projectRoot, saved));
});

test.each([
  ["app.json", '{\n"attachmentFolderPath": "Files",\n}', "app.json is not valid JSON at line 3, column 1"],
  ["app.json", '{"attachmentFolderPath":7}', "app.json, attachmentFolderPath has a value of the wrong type"],
  ["app.json", "[]", "app.json does not hold a JSON object"],
  ["app.json/inner", "", "app.json cannot be read (it is not a plain file"],
])("P9: where a vault's %s holds %j, no folder is guessed for a pasted file", async (name, written, cause) => {
  const { workspace, projectRoot } = openTestWorkspace({ [`v/.obsidian/${name}`]: written });
  await expect(workspace.media.saveAttachment("v/page.md", new Uint8Array(1), "a.png")).rejects.toThrow(cause);
  expect(readdirSync(join(projectRoot, "v"))).toEqual([".obsidian"]);
});
