import type { z } from "zod";
import { Refusal } from "../errors.ts";
import { parseJson } from "./parse.ts";

/** The settings that we use of another program's JSON file. A blank file has none. The refusal quotes no value. */
export function parseSettings<Settings>(text: string, file: string, shape: z.ZodType<Settings>): Settings {
  const parsed = shape.safeParse(text.trim() ? parseJson(text, file) : {});
  if (parsed.success) return parsed.data;
  const key = parsed.error.issues[0]?.path.join(".");
  const cause = key ? `In ${file}, ${key} has a value of the wrong type.` : `${file} does not hold a JSON object.`;
  throw new Refusal("UNREADABLE", cause, "Mend the file.");
}
