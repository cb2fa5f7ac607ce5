/** Addresses that stand bare in a sentence: GitHub's, and our own links. */

const CJK_LETTER = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}`;
const WIDE_PUNCTUATION = "\u3000-\u3004\u3008-\u303f\uff00-\uff65“”‘’«»…—،؛؟";
const NEVER = String.raw`\s<>"\x60${WIDE_PUNCTUATION}`;

const HOST =
  /(?:(?:https?|ftp):\/\/(?:[\w.:%-]{1,100}@)?|www\.)([\w\u00c0-\u052f-]+(?:\.[\w\u00c0-\u052f-]+)*)(?::\d+)?/iy;

/**
 * Chinese, Japanese and Korean put no space after an address. So their letters belong to it only in a part that starts
 * with one, as in `/wiki/北京`, and their punctuation never does.
 */
const PATH = new RegExp(
  `(?=[/?#])(?:(?<=[/=#])(?=[${CJK_LETTER}])[^${NEVER}/]{1,200}|[^${NEVER}${CJK_LETTER}]){0,4000}`,
  "uy",
);

const EMAIL = /(?:mailto:)?[\w.+-]{1,100}@[\w-]{1,100}(?:\.[\w-]{1,100}){1,10}/y;
const POINTER = /(?:onlythis|mindraw):\/\/[!#-'*-;=?-Z_a-z~]*[\w%/=-]/y;

function foundAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/** Up to the first bracket that closes something from before the address. */
function withinBrackets(path: string): string {
  const open = { ")": 0, "]": 0 };
  for (const { 0: bracket, index } of path.matchAll(/[()[\]]/g)) {
    const kind = "()".includes(bracket) ? ")" : "]";
    open[kind] += bracket === kind ? -1 : 1;
    if (open[kind] < 0 && !/^\)[\w+]/.test(path.slice(index, index + 2))) return path.slice(0, index);
  }
  return path;
}

function withoutClosingPunctuation(path: string): string {
  let end = path.length;
  while (end > 0 && "?!.,:;*_~'".includes(path.charAt(end - 1))) end--;
  const kept = path.slice(0, end);
  return path[end] === ";" ? kept.replace(/&[a-z\d]+$/i, "") : kept;
}

/** The address that starts there, as it is written. */
export function matchAddress(text: string, at: number): string | undefined {
  if (/[a-z\d]/i.test(text.charAt(at - 1))) return undefined;
  const [start, host = ""] = foundAt(HOST, text, at) ?? [];
  if (start) {
    // An underscore at its end closes emphasis. One inside its last two names makes it no host.
    const name = host.replace(/_+$/, "");
    if (/_[^.]*(\.[^.]*)?$/.test(name)) return undefined;
    if (name !== host) return name ? start.replace(/_+(:\d+)?$/, "") : undefined;
    return start + withoutClosingPunctuation(withinBrackets(foundAt(PATH, text, at + start.length)?.[0] ?? ""));
  }
  const email = foundAt(EMAIL, text, at)?.[0];
  // `react@19.1.0` is a version, and `git@host.com:repo` a remote.
  if (email) return /\.[a-z]+$/i.test(email) && !foundAt(/:\w/y, text, at + email.length) ? email : undefined;
  return foundAt(POINTER, text, at)?.[0];
}

/** Where an address leads that was written without its scheme. */
export function withScheme(address: string): string {
  if (/^www\./i.test(address)) return `http://${address}`;
  return /^[^:/]+@/.test(address) ? `mailto:${address}` : address;
}
