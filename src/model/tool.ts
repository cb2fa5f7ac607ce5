import type { Version } from "./document.ts";
import type { Failure } from "./errors.ts";
import type { Pointer } from "./pointer.ts";
import type { ReceiptId } from "./receipt.ts";

export type TextBlock = { type: "text"; text: string };
export type ImageBlock = { type: "image"; data: string; mimeType: string };

/** What a tool call answers on every interface. `details` is for programs, and never reaches a model. */
export interface ToolResult {
  content: (TextBlock | ImageBlock)[];
  details: {
    receipt?: ReceiptId;
    failure?: Failure;
    /** Of the document that was read or written; with several, the first. */
    version?: Version;
    /** The cards that the call added. */
    added?: string[];
    /** What a search found. */
    citations?: Pointer[];
  } & Record<string, unknown>;
  isError?: boolean;
}

export const failedResult = (failure: Failure): ToolResult => ({
  content: [{ type: "text", text: `${failure.code}: ${failure.message}` }],
  details: { failure },
  isError: true,
});

/** Also takes the results of an MCP library, which has more kinds of block. */
export const textOf = ({ content }: { content: readonly { type: string; text?: string }[] }): string =>
  content.flatMap((block) => (block.type === "text" ? (block.text ?? "") : [])).join("\n");
