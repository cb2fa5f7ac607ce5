import type { z } from "zod";

/**
 * `read` changes nothing. `signal` changes no document but acts on the desk: the queue, the screen, a note. `add` only
 * adds to documents, and `edit` may replace or remove. `unconfined` runs code that no gate of ours can bind.
 */
export type Effect = "read" | "signal" | "add" | "edit" | "unconfined";

export interface ToolDefinition<Name extends string = string, Input extends z.ZodType = z.ZodType> {
  name: Name;
  description: string;
  input: Input;
  effect: Effect;
  /** Callable, but not offered to models. */
  hidden?: boolean;
}

export const defineTool = <const Name extends string, Input extends z.ZodType>(
  definition: ToolDefinition<Name, Input>,
): ToolDefinition<Name, Input> => definition;
