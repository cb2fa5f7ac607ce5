import { type GetPromptResult, type Prompt, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { CallContext } from "./local-tool.ts";
import { callTool } from "./tools.ts";

/** A prompt is the person's own command, so it runs its tool at once and spares the model a turn. */
const PROMPTS = [
  {
    name: "canvas-pull",
    description: "Send what you queued with Add to chat.",
    tool: "canvas_pull",
    lead: "This is what I queued in onlythis. Work from it, and follow my notes.",
  },
  {
    name: "canvas-open",
    description: "Open the board in the browser.",
    tool: "canvas_open",
    lead: "I asked onlythis to open the board, and this is its answer. Give me the URL exactly as it stands.",
  },
];

export const prompts: Prompt[] = PROMPTS.map(({ name, description }) => ({ name, description }));

export async function getPrompt(name: string, context: CallContext): Promise<GetPromptResult> {
  const prompt = PROMPTS.find((candidate) => candidate.name === name);
  if (!prompt) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `NOT_FOUND: There is no prompt ${name}.`);
  const { content, isError } = await callTool(prompt.tool, {}, context);
  const lead = { type: "text" as const, text: isError ? `Tell me that ${name} failed, and why:` : prompt.lead };
  return {
    description: prompt.description,
    messages: [lead, ...content].map((block) => ({ role: "user", content: block })),
  };
}
