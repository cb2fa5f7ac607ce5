import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Effect, ToolDefinition } from "../tools/definitions/definition.ts";

export const VIEW_URI = "ui://canvas/app.html";

/** Clients skip their approval prompt on these, so they must be true. */
const ANNOTATIONS: Record<Effect, Tool["annotations"]> = {
  read: { readOnlyHint: true, openWorldHint: false },
  signal: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  add: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  edit: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  unconfined: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

/** The schema goes into every request to the model, so it keeps what tells a model something. The daemon checks all. */
function inputSchemaOf({ input }: ToolDefinition): Tool["inputSchema"] {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return schema as Tool["inputSchema"];
}

function metaOf({ name, hidden }: ToolDefinition): Tool["_meta"] {
  if (hidden) return { ui: { visibility: ["app"] } };
  // The second spelling is the one that earlier hosts read.
  return name === "canvas_show" ? { ui: { resourceUri: VIEW_URI }, "ui/resourceUri": VIEW_URI } : undefined;
}

export function describeTool(definition: ToolDefinition): Tool {
  const { name, description, effect } = definition;
  return {
    name,
    description,
    inputSchema: inputSchemaOf(definition),
    annotations: ANNOTATIONS[effect],
    _meta: metaOf(definition),
  };
}
