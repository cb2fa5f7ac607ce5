import { type CSSToken, isTokenWhiteSpaceOrComment, TokenType, tokenize } from "@csstools/css-tokenizer";
import type { DocumentPath } from "../../../model/document.ts";
import { isLocal, NOTHING, textUrl } from "../urls.ts";
import { type Load, mediaUrl } from "./files.ts";

/** Each level is encoded once more. */
const DEEPEST_IMPORT = 8;

/** The addresses in a style sheet, with whether each is imported. */
function* addressesIn(tokens: CSSToken[]): Generator<{ token: CSSToken; url: string; isImport: boolean }> {
  const functions: string[] = [];
  let isImport = false;
  for (const token of tokens) {
    if (isTokenWhiteSpaceOrComment(token)) continue;
    if (token[0] === TokenType.Function) functions.push(token[4].value.toLowerCase());
    else if (token[0] === TokenType.OpenParen) functions.push("");
    else if (token[0] === TokenType.CloseParen) functions.pop();
    const takesAddress = isImport || /^(url|(-webkit-)?image-set)$/.test(functions.at(-1) ?? "");
    if (token[0] === TokenType.URL || (token[0] === TokenType.String && takesAddress))
      yield { token, url: token[4].value, isImport };
    if (token[0] !== TokenType.Function)
      isImport = token[0] === TokenType.AtKeyword && token[4].value.toLowerCase() === "import";
  }
}

/** The same CSS, with the content of each local file in place of its address. */
export async function withFiles(
  css: string,
  from: DocumentPath,
  load: Load,
  within: DocumentPath[] = [],
): Promise<string> {
  // An escape could hide any of these, and would only leave an address that the browser refuses.
  if (!/url\(|@import|image-set\(/i.test(css)) return css;
  const tokens = tokenize({ css });
  const local = [...addressesIn(tokens)].filter(({ url }) => isLocal(url));
  await Promise.all(
    local.map(async ({ token, url, isImport }) => {
      const sheet = isImport ? await localSheet(url, from, load, within) : undefined;
      const data = !isImport ? await mediaUrl(load, from, url) : sheet ? textUrl("text/css", sheet) : NOTHING;
      token[1] = token[0] === TokenType.URL ? `url("${data}")` : `"${data}"`;
    }),
  );
  return tokens.map((token) => token[1]).join("");
}

export async function localSheet(
  url: string,
  from: DocumentPath,
  load: Load,
  within: DocumentPath[] = [],
): Promise<string> {
  const file = within.length < DEEPEST_IMPORT ? await load(from, url, "style") : undefined;
  if (!file || within.includes(file.path)) return "";
  return withFiles(await file.text(), file.path, load, [...within, file.path]);
}
