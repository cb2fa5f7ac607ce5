import { nameToEmoji } from "gemoji";

/** The emoji for a code such as `:tada:`, if GitHub has one of that name. */
export function emojiFor(code: string): string | undefined {
  const name = code.slice(1, -1);
  return Object.hasOwn(nameToEmoji, name) ? nameToEmoji[name] : undefined;
}
