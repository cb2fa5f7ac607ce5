/** The HTML that Markdown may hold: what GitHub shows, and a few harmless tags that notes use. Any other tag stays text. */

const EMPTY_TAGS = new Set("br col hr img source wbr".split(" "));

export const SHOWN_TAGS: ReadonlySet<string> = new Set([
  ...EMPTY_TAGS,
  ..."a abbr b bdi bdo big cite code del dfn em font i ins kbd mark q rp rt ruby s samp small span".split(" "),
  ..."strike strong sub sup time tt u var audio picture video".split(" "),
  ..."article aside blockquote center details div figcaption figure footer header p pre section summary".split(" "),
  ..."h1 h2 h3 h4 h5 h6 dd dl dt li ol ul caption colgroup table tbody td tfoot th thead tr".split(" "),
]);

export interface HtmlTag {
  /** In lower case. */
  name: string;
  /** An `empty` one, such as `<img>`, has no closing tag. */
  role: "open" | "close" | "empty";
}

/** A comment, even one left open, or a whole tag. Groups: the slash of a closing tag, the name. */
export const COMMENT_OR_TAG =
  /<!--(?:-?>|[\s\S]*?(?:-->|$))|<(\/?)([a-z][a-z\d]{0,10})(?=[\s/>])(?:[^<>"']|(?<==\s{0,9})(?:"[^"]*"|'[^']*')|(?<!=\s{0,9})["']){0,2000}>/gi;

/** The tags that are shown, in order. Those in comments do not count. */
export const tagsIn = (html: string): HtmlTag[] =>
  [...html.matchAll(COMMENT_OR_TAG)].flatMap(([, slash, written = ""]) => {
    const name = written.toLowerCase();
    if (!SHOWN_TAGS.has(name)) return [];
    return { name, role: EMPTY_TAGS.has(name) ? "empty" : slash ? "close" : "open" };
  });

/**
 * Matches each opening tag with its closing one. It gives the outermost stretches of `parts` that so belong together, as
 * their first and last, and says whether any tag was left alone.
 */
export function pairTags<Part>(
  parts: Part[],
  tagsOf: (part: Part) => HtmlTag[],
): { groups: [Part, Part][]; isBalanced: boolean } {
  const open = new Map<string, number[]>();
  const reach = new Map<number, number>();
  let isBalanced = true;
  for (const [index, part] of parts.entries())
    for (const { name, role } of tagsOf(part)) {
      const openers = open.get(name) ?? [];
      open.set(name, openers);
      if (role === "open") openers.push(index);
      else {
        const first = role === "empty" ? index : openers.pop();
        if (first === undefined) isBalanced = false;
        else reach.set(first, index);
      }
    }
  const groups: [Part, Part][] = [];
  let end = -1;
  for (const [index, part] of parts.entries()) {
    if (index > end && reach.has(index)) groups.push([part, part]);
    end = Math.max(end, reach.get(index) ?? -1);
    const group = groups.at(-1);
    if (group && index <= end) group[1] = part;
  }
  return { groups, isBalanced: isBalanced && [...open.values()].every(({ length }) => length === 0) };
}
