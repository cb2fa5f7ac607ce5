import { expect, test } from "vitest";
import { codexHooks, type Hooks, withOurHooks } from "./hooks.ts";

const theirs = { type: "command", command: "lint" };
const others: Hooks = { UserPromptSubmit: [{ hooks: [theirs] }], Unused: [] };
const ours = codexHooks("onlythis");

test("adding twice adds once, and removing gives back what was there", () => {
  const added = withOurHooks(others, ours);
  expect(added.UserPromptSubmit).toHaveLength(2);
  expect(withOurHooks(added, ours)).toEqual(added);
  expect(withOurHooks(added, {})).toEqual(others);
});

test("a hook that the person added after ours keeps its place", () => {
  const hooks = {
    ...codexHooks("onlythis"),
    UserPromptSubmit: [...(ours.UserPromptSubmit ?? []), { hooks: [theirs] }],
  };
  expect(withOurHooks(hooks, codexHooks("onlythis"))).toEqual(hooks);
  const old = { hooks: [{ type: "mcp_tool", server: "onlythis", tool: "old" }] };
  expect(withOurHooks({ UserPromptSubmit: [old, { hooks: [theirs] }] }, ours)).toEqual(hooks);
});

test("an outdated hook of ours leaves a shared group, and the group's others stay", () => {
  const hooks = { Old: [{ matcher: "x", hooks: [{ type: "mcp_tool", server: "onlythis", tool: "old" }, theirs] }] };
  expect(withOurHooks(hooks, ours)).toEqual({ Old: [{ matcher: "x", hooks: [theirs] }], ...ours });
});
