const LINES_READ = 2000;
const NEEDS_TABS = /(^|\/)(GNU)?[Mm]akefile$|\.(go|mk|tsv)$/;

/** One level of indentation, as the file has it: a tab, or the commonest step from one line's spaces to the next. */
export function indentUnitOf(path: string, text: string): string {
  const votes = new Map<string, number>();
  let above = "";
  for (const line of text.split("\n", LINES_READ)) {
    // The stars of a block comment stand one space in, whatever the file's habit.
    const indent = /^[ \t]*(?=[^\s*])/.exec(line)?.[0];
    if (indent === undefined) continue;
    const step = indent.startsWith(above) ? indent.slice(above.length) : "";
    const unit = step.startsWith("\t") ? "\t" : /^ {2,8}$/.test(step) && !above.includes("\t") ? step : undefined;
    if (unit) votes.set(unit, (votes.get(unit) ?? 0) + 1);
    above = indent;
  }
  if (NEEDS_TABS.test(path)) return "\t";
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "  ";
}
