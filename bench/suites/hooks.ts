// What our hooks add to one call of a client's own tool: the hook before it and the one after, over stdio.
import { writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { startDesk } from "../../e2e/harness/desk.ts";
import type { Row } from "../row.ts";
import { interleaved, timed } from "../timing.ts";

const LIMIT_MS = 5;
const ROUNDS = 101;
/** Between calls, in which the daemon records the last one. A real model takes far longer. */
const MODEL_MS = 30;

const sourceWith = (value: number) =>
  Array.from({ length: 300 }, (_, line) => `export const value${line} = ${line === 150 ? value : 0};\n`).join("");

export default async function measure(): Promise<Row[]> {
  const desk = startDesk();
  try {
    for (let index = 0; index < 1000; index++) desk.write(`src/${index % 20}/file${index}.ts`, `// ${index}\n`);
    const file = desk.write("src/values.ts", sourceWith(0));
    const pointers = [{ kind: "passage" as const, path: "src/values.ts", from: { line: 100 }, to: { line: 200 } }];
    await desk.request("fence.set", { pointers, writesOnly: true });
    const client = await desk.mcp({ name: "claude-code" });
    await client.call("prompt_context", { session: "bench", prompt: "Go on." });

    let [calls, value] = [0, 0];
    const hook = (name: string, tool: string, input: object) =>
      timed(async () => {
        const { text } = await client.call(name, { session: "bench", tool, input, call: String(calls) });
        if (text !== "{}") throw new Error(`${name} on ${tool} said ${text}`);
      });
    const write = () => writeFileSync(file, sourceWith(++value));
    const edit = () => ({
      file_path: file,
      old_string: `value150 = ${value};`,
      new_string: `value150 = ${value + 1};`,
    });
    const tools: [what: string, tool: string, input: () => object, effect?: () => void][] = [
      ["Read", "Read", () => ({ file_path: file })],
      ["Edit", "Edit", edit, write],
      ["a command", "Bash", () => ({ command: "true" })],
      ["a command that writes", "Bash", () => ({ command: "make" }), write],
    ];
    const samplers: Record<string, () => Promise<number>> = {};
    for (const [what, tool, input, effect] of tools) {
      let given = {};
      samplers[`before ${what}`] = async () => {
        await setTimeout(MODEL_MS);
        calls++;
        given = input();
        return hook("before_tool", tool, given);
      };
      samplers[`after ${what}`] = () => {
        effect?.();
        return hook("after_tool", tool, given);
      };
    }
    const times = await interleaved(ROUNDS, samplers);
    const edits = await desk.request("history.list", { author: "mcp", kind: "change", limit: 10 * ROUNDS });
    if (edits.length !== value) throw new Error(`${edits.length} of ${value} changes were credited.`);
    return Object.entries(times).map(([name, ours]) => ({
      measure: `The hook ${name}, under a fence`,
      unit: "ms",
      ours,
      target: `under ${LIMIT_MS} ms`,
      met: ours < LIMIT_MS,
    }));
  } finally {
    await desk.close();
  }
}
