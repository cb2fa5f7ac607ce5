import { open, readFile } from "node:fs/promises";
import { z } from "zod";
import { orNothing } from "../model/errors.ts";

/** A plan ends its turn, so it is near the end of a record that may be very long. */
const TAIL_BYTES = 2 * 1024 * 1024;

const planLine = z.object({
  payload: z.object({
    turn_id: z.string(),
    item: z.object({ type: z.literal("Plan"), id: z.string(), text: z.string() }),
  }),
});

/** The last plan of a turn. Codex gives its hooks none, so this reads its record of the session, an internal format. */
export async function planIn(transcript: string, turn: string): Promise<{ id: string; text: string } | undefined> {
  const file = await open(transcript);
  try {
    const { size } = await file.stat();
    const length = Math.min(size, TAIL_BYTES);
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, size - length);
    if (!buffer.includes('"Plan"')) return undefined;
    return buffer
      .toString()
      .split("\n")
      .flatMap((line) => (line.includes('"Plan"') && orNothing(() => planLine.parse(JSON.parse(line)).payload)) || [])
      .findLast(({ turn_id }) => turn_id === turn)?.item;
  } finally {
    await file.close();
  }
}

/** "Clear context and implement" begins a new thread, whose prompt names a file that holds the plan. */
export async function planNamedIn(prompt: string): Promise<string | undefined> {
  const file = /^Read the approved plan at (.+approved-plan\.md) /.exec(prompt)?.[1];
  return file && readFile(file, "utf8").catch(() => undefined);
}
