import { canvasHandlers } from "./canvas.ts";
import { fileHandlers } from "./files.ts";
import { pointingHandlers } from "./pointing.ts";
import { receiptHandlers } from "./receipts.ts";
import { remarkHandlers } from "./remarks.ts";
import { reviewHandlers } from "./reviews.ts";

export const handlers = {
  ...canvasHandlers,
  ...pointingHandlers,
  ...fileHandlers,
  ...receiptHandlers,
  ...remarkHandlers,
  ...reviewHandlers,
};
