/** The addresses that a page's `[name]: url` lines give, by name. */
export type Definitions = ReadonlyMap<string, string>;

export const normaliseLabel = (name: string): string => name.trim().replace(/\s+/g, " ").toLowerCase();

export function readDefinitions(lines: Iterable<string>): Definitions {
  const found = new Map<string, string>();
  for (const line of lines) {
    const [, name, url] = (line.includes("]:") && /^ {0,3}\[([^\]^][^\]]*)\]:\s*<?([^\s>]+)/.exec(line)) || [];
    if (name && url && !found.has(normaliseLabel(name))) found.set(normaliseLabel(name), url);
  }
  return found;
}

export const definedUrl = (defined: Definitions, name: string): string | undefined => defined.get(normaliseLabel(name));
