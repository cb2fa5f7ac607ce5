import { Refusal } from "../errors.ts";
import { bomLength, countLineBreaks, lineStart } from "../text.ts";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Parses a file's JSON, after any BOM. `what` opens the refusal, as in "The board". */
export function parseJson(text: string, what: string): unknown {
  const start = bomLength(text);
  try {
    return JSON.parse(text.slice(start));
  } catch {
    const at = firstFault(text, start);
    const found = at < text.length ? `unexpected ${JSON.stringify(text[at])}` : "it ends too early";
    const [line, column] = [1 + countLineBreaks(text, 0, at), 1 + at - lineStart(text, at)];
    const message = `${what} is not valid JSON at line ${line}, column ${column}: ${found}. Mend the file there; it is left as it is until then.`;
    throw Refusal.from({ code: "UNREADABLE", message, line });
  }
}

const SPACE = /[ \t\r\n]*/y;
const SCALAR = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const STRING_PART = /[ !#-[\]-\uffff]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4}/y;

/**
 * Engines word their JSON errors differently, and V8 gives no position for a stray comma, so we find it ourselves.
 * Not jsonc-parser: it puts a fault inside a string at the string's start, and overflows the stack on deep nesting.
 */
function firstFault(text: string, start: number): number {
  const closers: string[] = [];
  let at = start;
  const match = (pattern: RegExp): boolean => {
    pattern.lastIndex = at;
    if (!pattern.test(text)) return false;
    at = pattern.lastIndex;
    return true;
  };
  const take = (mark: string): boolean => {
    match(SPACE);
    if (text[at] !== mark) return false;
    at++;
    return true;
  };
  const restOfString = (): boolean => {
    while (match(STRING_PART));
    if (text[at] !== '"') return false;
    at++;
    return true;
  };

  for (;;) {
    if (closers.at(-1) === "}" && !(take('"') && restOfString() && take(":"))) return at;
    const closer = take("{") ? "}" : take("[") ? "]" : undefined;
    if (closer && !take(closer)) {
      closers.push(closer);
      continue;
    }
    if (!closer && !(take('"') ? restOfString() : match(SCALAR))) return at;
    while (closers.length > 0 && take(closers.at(-1) ?? "")) closers.pop();
    match(SPACE);
    if (closers.length === 0 || !take(",")) return at;
  }
}
