/** The editor looks this far ahead on every keystroke. */
export const LONGEST_FRONT_MATTER = 100_000;

const BETWEEN_RULES = /^---[ \t\r]*\n((?:[\s\S]*?\n)??)(?:---|\.\.\.)[ \t\r]*(?:\n|$)/;
const KEY = /^[^\s:#>*-][^:]*:(?!\/\/)/;
const BESIDE_KEYS = /^(?:$|[\s#\]}]|- )/;

/** Just past the front matter, or 0 when there is none. Two rules with prose or only headings between them are none. */
export function frontMatterEnd(plain: string): number {
  const [whole, yaml = ""] = BETWEEN_RULES.exec(plain.slice(0, LONGEST_FRONT_MATTER)) ?? [];
  if (!whole) return 0;
  const lines = yaml.split("\n");
  const others = lines.filter((line) => !KEY.test(line));
  const isYaml = others.length < lines.length && others.every((line) => BESIDE_KEYS.test(line));
  return isYaml || KEY.test(lines[0] ?? "") || yaml.trim() === "" ? whole.length : 0;
}

/** Obsidian's way to draw an empty shape: a card with nothing but the classes that style it. */
export const isOnlyStyles = (plain: string): boolean =>
  /^---\s+cssclass(es)?:/.test(plain) && plain.slice(frontMatterEnd(plain)).trim() === "";

/** What text means between YAML's single or double quotes. */
export function unquoted(text: string, quote: string | undefined): string {
  if (quote === "'") return text.replaceAll("''", "'");
  if (quote !== '"') return text;
  return text.replace(/\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|(["\\/ ]))/g, (_, code, itself) =>
    code ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : itself,
  );
}

export function declaredTitle(plain: string): string | undefined {
  const line = /^title:[ \t]*(?:(["'])(.*)\1(?:[ \t]+#.*)?|([^\s#|>].*?)(?: #.*)?)[ \t]*$/m;
  const [, quote, quoted, bare] = line.exec(plain.slice(0, frontMatterEnd(plain))) ?? [];
  return unquoted(quoted ?? bare ?? "", quote).trim() || undefined;
}
