import type { ExtensionToolDefinition, ExtensionToolResult, ValueOf } from "./extension-kit.ts";

/** As an extension's tool, but with no `ctx`. A tool that must ask the person belongs in an extension. */
export interface AgentTool<Schema extends object = object>
  extends Omit<ExtensionToolDefinition<Schema>, "execute" | "label"> {
  label?: string;
  execute: (
    toolCallId: string,
    params: ValueOf<Schema>,
    signal: AbortSignal | undefined,
  ) => Promise<Omit<ExtensionToolResult, "details"> & { details?: unknown }>;
}

export interface AgentDefinition<Schemas extends readonly object[] = readonly object[]> {
  /** Shown in the drawer. */
  name: string;
  /** Added to the drawer's own instructions. */
  instructions?: string;
  /** `<provider>/<model>`, or only the model. The person can pick another. */
  model?: string;
  customTools?: { [Index in keyof Schemas]: AgentTool<Schemas[Index]> };
}

/**
 * Gives an agent its types. The result is the default export of `.onlythis/agents/<name>/agent.ts`.
 *
 * @example
 * export default defineAgent({ name: "Editor", instructions: "Cut words. Keep every fact." });
 */
export const defineAgent = <const Schemas extends readonly object[] = []>(
  agent: AgentDefinition<Schemas>,
): AgentDefinition<Schemas> => agent;
