import { canvasTools } from "./canvas.ts";
import type { ToolDefinition } from "./definition.ts";
import { fileTools } from "./files.ts";
import { pointingTools } from "./pointing.ts";
import { receiptTools } from "./receipts.ts";
import { remarkTools } from "./remarks.ts";
import { reviewTools } from "./reviews.ts";

/** The one catalog. It loads without any handler, so that the MCP process stays small. */
export const catalog: readonly ToolDefinition[] = [
  ...canvasTools,
  ...pointingTools,
  ...reviewTools,
  ...remarkTools,
  ...fileTools,
  ...receiptTools,
];
