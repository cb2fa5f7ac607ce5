import { z } from "zod";
import { Refusal } from "../../model/errors.ts";
import type { ChatSettings, OutgoingMessage } from "../../model/wire/drawer.ts";
import { DRAWER_LIMITS } from "./limits.ts";

// A budget or a mode that made no sense would lift a limit, so they are checked although only the person sends them.
const settingsShape = z.object({
  mode: z.enum(["build", "plan"]),
  model: z.string().nullable(),
  agent: z.string().nullable(),
  budget: z.object({ dollars: z.number().positive(), turns: z.number().int().min(1).max(1_000) }),
  fence: z.array(z.unknown()).min(1, "Only this needs at least one chip").nullable(),
});

export function checkSettings(settings: ChatSettings): void {
  const fault = settingsShape.safeParse(settings).error?.issues[0];
  if (fault) throw new Refusal("INVALID", `The setting ${fault.path.join(".")} is not valid: ${fault.message}.`);
}

export function checkMessage({ text, settings }: OutgoingMessage): void {
  checkSettings(settings);
  if (typeof text !== "string" || text.trim() === "") throw new Refusal("INVALID", "The message is empty.");
  if (text.length > DRAWER_LIMITS.messageCharacters) {
    const cause = `A message holds at most ${DRAWER_LIMITS.messageCharacters.toLocaleString("en")} characters.`;
    throw new Refusal("TOO_LARGE", cause, "Put the text in a page, and attach that.");
  }
}
