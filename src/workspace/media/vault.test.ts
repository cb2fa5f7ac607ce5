import { join } from "node:path";
import { expect, test } from "vitest";
import { openTestWorkspace } from "../testing/workspace.ts";
import { readVaultSettings, vaultFolderOf } from "./vault.ts";

test.each([
  ['{"strictLineBreaks":true,"attachmentFolderPath":"a"}', { strictLineBreaks: true, attachmentFolderPath: "a" }],
  ['{"strictLineBreaks":"yes","attachmentFolderPath":"a"}', { strictLineBreaks: false, attachmentFolderPath: "a" }],
  ['{"strictLineBreaks":true,"attachmentFolderPath":7}', { strictLineBreaks: true }],
  ["{", { strictLineBreaks: false }],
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
