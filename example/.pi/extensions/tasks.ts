// Lists unchecked tasks: for the person with /tasks, and for the agent with open_tasks.
import { execFileSync } from "node:child_process";
import { defineExtension } from "onlythis/extension-kit";

/** git leaves out what the project ignores, and needs no repository to do so. */
function openTasks(projectFolder: string, word = ""): string {
  const options = ["--no-index", "--exclude-standard", "--line-number", "--extended-regexp"];
  const search = ["grep", ...options, "^ *[-*+] \\[ \\] ", "--", "*.md"];
  let lines: string[] = [];
  try {
    lines = execFileSync("git", ["-c", "core.quotePath=false", ...search], { cwd: projectFolder, encoding: "utf8" }).split("\n");
  } catch (error) {
    const foundNothing = (error as { status?: number }).status === 1;
    if (!foundNothing) throw error;
  }
  const tasks = lines.filter((line) => line !== "" && line.toLowerCase().includes(word.toLowerCase()));
  return tasks.map((line) => line.replace(/ *[-*+] \[ \]/, "")).join("\n") || "No open tasks.";
}

export default defineExtension((api) => {
  api.registerCommand("tasks", {
    description: "List unchecked tasks, or those with a word",
    handler: async (word, { ui, cwd }) => ui.notify(openTasks(cwd, word)),
  });

  api.registerTool({
    name: "open_tasks",
    label: "Open tasks",
    description: "List the unchecked tasks in all pages, each with its path and line. `word` keeps those that hold it.",
    parameters: { type: "object", properties: { word: { type: "string" } } },
    execute: async (_id, { word }, _signal, _onUpdate, { cwd }) => ({
      content: [{ type: "text", text: openTasks(cwd, word) }],
      details: undefined,
    }),
  });
});
