import { z } from "zod";
import type { ToolSpec } from "../../agent/protocol.ts";
import type { ChatSettings } from "../../model/wire/drawer.ts";
import { catalog } from "../../tools/definitions/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Extensions } from "./extensions.ts";

export interface Offer extends ToolSpec {
  source?: string;
  withheld: boolean;
}

/** Hidden tools serve hosts and hooks, and are never the model's to call. */
export const ownTools: ToolSpec[] = catalog
  .filter(({ hidden }) => !hidden)
  .map(({ name, description, input }) => {
    const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: "input" });
    return { name, description, parameters };
  });

/** Only what the model is told of. The dispatcher refuses a withheld tool whether or not it was offered. */
export async function offeredTools(
  workspace: Workspace,
  extensions: Extensions,
  settings: ChatSettings,
): Promise<Offer[]> {
  const isConfined = settings.mode === "plan" || settings.fence !== null || workspace.fence.isUp;
  return [
    ...ownTools.map((tool) => ({ ...tool, withheld: false })),
    ...(await extensions.tools(settings.agent)).map((tool) => ({ ...tool, withheld: isConfined })),
  ];
}
