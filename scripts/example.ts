import { cpSync, existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { cacheFolder } from "../bin/npm.js";
import { executable, root, runNode } from "./root.ts";

const SPEC = "notes/spec.md";

/** What an agent might have done before the person arrives. */
const CALLS: [string, Record<string, unknown>][] = [
  ["file_patch", { path: SPEC, edits: [{ old: "at a sensible time", new: "at 8 in the morning, local time" }] }],
  ["remark_add", { link: `${SPEC}#Schedule`, text: "“Somewhat longer” is vague. Shall I say “see the table”?" }],
  ["remark_add", { link: `${SPEC}#Open questions`, text: "I would pause reminders for a holiday. Do you agree?" }],
  [
    "review_request",
    {
      path: SPEC,
      message: "I gave reminders a time, and have two questions. (A script left this review, so nobody will answer.)",
    },
  ],
];

/** Copies `example/`, and leaves a review in it through the built product's own tools. */
export async function makeExample(folder: string, env = process.env): Promise<void> {
  // Its extensions would greet a newcomer with a question of trust.
  cpSync(join(root, "example"), folder, { recursive: true, filter: (path) => basename(path) !== ".pi" });
  const client = new Client({ name: "Example agent", version: "1.0.0" });
  const args = [executable, "mcp", "--project", folder];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: { ...env, BROWSER: "none" } }));
  try {
    for (const [name, input] of CALLS) {
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(`The example's ${name} failed: ${JSON.stringify(content)}`);
    }
  } finally {
    await client.close();
    // This daemon was told to open no browser.
    runNode([executable, "stop", "--project", folder], { env, stdio: "ignore" });
  }
}

/** A copy of `example/` to play in. It is kept between runs, with its edits; delete it to start again. */
export async function scratchExample(): Promise<string> {
  const copy = join(cacheFolder, "example");
  if (!existsSync(copy)) await makeExample(copy);
  console.error(`This is a scratch copy of the example project: ${copy}`);
  return copy;
}
