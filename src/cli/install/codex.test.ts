import { expect, test } from "vitest";
import { withServerTable } from "./codex.ts";

const server = { command: "C:\\Program Files\\node.exe", args: ['a "b" $&', "mcp"], env: { A: "1" } };
const table = '[mcp_servers.onlythis]\ncommand = "old"\n\n[mcp_servers.onlythis.env]\nA = "0"\n';
const before = '# mine\nmodel = "m"\n';
const after = '\n# theirs\n[mcp_servers.onlythis-two]\ncommand = "two"\n';

test.each([before, before + after, (before + after).replaceAll("\n", "\r\n")])("adding keeps %j as it is", (toml) => {
  const added = withServerTable(toml, server) ?? "";
  expect(added).toContain("[mcp_servers.onlythis]");
  expect(withServerTable(added, server)).toBe(added);
  expect(withServerTable(added, undefined)?.trimEnd()).toBe(toml.trimEnd());
});

test("removing takes our tables and leaves the next one's comment", () => {
  expect(withServerTable(before + table + after, undefined)).toBe(before + after);
});

test.each([
  '[mcp_servers]\nonlythis = { command = "old" }\n',
  'note = """\n[mcp_servers.onlythis]\ncommand = "x"\n[y]\n"""\n',
])("an edit that would not mean the same is not made: %j", (toml) => {
  expect(withServerTable(toml, server)).toBeUndefined();
});
