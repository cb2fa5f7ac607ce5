import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { z } from "zod";
import { diffing } from "../../model/change/diff.ts";
import { shiftChange, type TextChange } from "../../model/change/text.ts";
import { isOwnTool, type OwnToolName } from "../../model/own-tools.ts";
import { plainText } from "../../model/page/endings.ts";
import type { Work } from "../../model/work.ts";
import type { OwnRead, Use } from "../../workspace/desk/own-tools.ts";
import { editsInPatch } from "./patch.ts";

/** Claude Code's Read gives this many lines unless it is told otherwise. */
const READ_LINES = 2000;

const text = z.string();
const optional = <T extends z.ZodType>(schema: T) => schema.nullish();

/** An Edit that only deletes takes the end of the line too. */
const takenBy = (plain: string, old: string, replacement: string) =>
  replacement === "" && !old.endsWith("\n") && plain.includes(`${old}\n`) ? `${old}\n` : old;

/** As Claude Code's Edit does it. Undefined where that fails, or looks for a likeness of the text. */
function replaced(plain: string, old: string, replacement: string, all: boolean): string | undefined {
  if (old === "") return plain === "" ? replacement : undefined;
  const count = plain.split(old).length - 1;
  if (count === 0 || (count > 1 && !all)) return undefined;
  return plain.replaceAll(takenBy(plain, old, replacement), () => replacement);
}

/** The same as a change, which like `file_patch` compares only the text that was named. */
function* replacing(plain: string, old: string, replacement: string): Work<TextChange> {
  const taken = takenBy(plain, old, replacement);
  const each = yield* diffing(taken, replacement);
  const change: TextChange = [];
  for (let at = taken ? plain.indexOf(taken) : -1; at >= 0; at = plain.indexOf(taken, at + taken.length)) {
    // Each place has moves of its own.
    const first = change.length;
    for (const hunk of shiftChange(each, at))
      change.push(hunk.move === undefined ? hunk : { ...hunk, move: first + hunk.move });
  }
  return change;
}

/** Claude Code shows all of a notebook, whichever lines are asked for. */
const reading = (path: string, lines: OwnRead["lines"]): OwnRead => ({
  does: "read",
  path,
  lines: /\.ipynb\s*$/i.test(path) ? undefined : lines,
});

const command = z.object({}).transform((): Use => ({ does: "run" }));

const USES: Record<OwnToolName, z.ZodType<Use>> = {
  Read: z
    .object({ file_path: text, offset: optional(z.coerce.number()), limit: optional(z.coerce.number()) })
    .transform(({ file_path: path, offset, limit }): Use => {
      const first = Math.max(offset ?? 1, 1);
      return reading(path, { first, last: first + (limit || READ_LINES) - 1, isLimited: !!limit });
    }),
  view_image: z.object({ path: text }).transform(({ path }): Use => ({ does: "read", path })),
  Grep: z.object({ path: optional(text) }).transform(({ path }): Use => ({ does: "search", path: path || "." })),
  Glob: z.object({ pattern: text, path: optional(text) }).transform(({ pattern, path }): Use => {
    const mayLeave = isAbsolute(pattern) || /\.\.|^~|[{,]\//.test(pattern);
    return { does: "search", path: mayLeave ? "/" : path || "." };
  }),
  Edit: z
    .object({ file_path: text, old_string: text, new_string: text, replace_all: optional(z.boolean()) })
    .transform(({ file_path: path, old_string: old, new_string: replacement, replace_all: all }): Use => {
      const result = (plain: string) => replaced(plain, old, replacement, all === true);
      const changing = (plain: string) => replacing(plain, old, replacement);
      return { does: "edit", edits: [{ path, result, changing }], showsFile: true };
    }),
  Write: z.object({ file_path: text, content: text }).transform(({ file_path: path, content }): Use => {
    return { does: "edit", edits: [{ path, result: () => plainText(content), raw: content }], showsFile: true };
  }),
  NotebookEdit: z.object({ notebook_path: text }).transform(({ notebook_path: path }): Use => {
    return { does: "edit", edits: [{ path, result: () => undefined }], showsFile: true };
  }),
  apply_patch: z.object({ command: text }).transform(({ command }): Use => {
    const edits = editsInPatch(command);
    return edits.length > 0 ? { does: "edit", edits, showsFile: false } : { does: "unknown" };
  }),
  Bash: command,
  PowerShell: command,
  Monitor: command,
};

const absolute = (cwd: string, path: string) => resolve(cwd, path.trim().replace(/^~(?=[\\/]|$)/, homedir));

/** What a call to one of a client's own tools would do, with every path absolute. */
export function readCall(tool: string, input: unknown, cwd: string): Use {
  const use = (isOwnTool(tool) && USES[tool].safeParse(input).data) || { does: "unknown" };
  if ("path" in use) return { ...use, path: absolute(cwd, use.path) };
  if (use.does !== "edit") return use;
  return { ...use, edits: use.edits.map((edit) => ({ ...edit, path: absolute(cwd, edit.path) })) };
}

/** Claude Code reads what a prompt mentions as `@path` or `@path#L1-9`, with no hook before the read. */
export function mentionsIn(prompt: string, cwd: string): OwnRead[] {
  return Array.from(prompt.matchAll(/(?<![\w.+-])@(?:"([^"]+)"|(\S+))/g)).flatMap(([, quoted, bare = ""]) =>
    // The mention may or may not end before the punctuation that follows it.
    [...new Set(quoted ? [quoted] : [bare, bare.replace(/(?<!\W)\W+$/, "")])].filter(Boolean).map((mention) => {
      const [, path = "", first, last = first] = /^([^#]*)(?:#L(\d+)(?:-(\d+))?(?=#|$))?/.exec(mention) ?? [];
      const lines = first ? { first: Number(first), last: Number(last), isLimited: true } : undefined;
      return reading(absolute(cwd, path), lines);
    }),
  );
}
