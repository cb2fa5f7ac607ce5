import type { QueueItem } from "../../model/wire/attention.ts";

/** Whether a thread's messages end with what changed at its place. That has the place's words, so no quote is needed. */
export const showsChange = ({ hasChanged, replacedBy }: QueueItem): boolean => Boolean(hasChanged && !replacedBy);
