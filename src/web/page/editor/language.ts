import { commonmarkLanguage } from "@codemirror/lang-markdown";
import { Language, ParseContext } from "@codemirror/language";
import { type MarkdownParser, parseCode } from "@lezer/markdown";
import { ChunkedParser } from "../../../model/markdown/chunked-parser.ts";
import { withPageGrammar } from "../../../model/markdown/grammar.ts";
import { deferred } from "../../connection/on-demand.tsx";

export const languages = deferred(() => import("../../markdown/languages.ts"));

function codeParser(info: string) {
  const name = /\S*/.exec(info)?.[0];
  if (!name) return null;
  if (!languages.current) return ParseContext.getSkippingParser(languages.load());
  const found = languages.current.languageNamed(name);
  // Markdown inside a fence is an example, which must not be previewed.
  if (!found || found.name === "Markdown") return null;
  return found.support?.language.parser ?? ParseContext.getSkippingParser(found.load());
}

/** Built from its parts, because the stock `markdown()` brings the HTML, CSS and JavaScript parsers with it. */
const pageParser = withPageGrammar(commonmarkLanguage.parser as MarkdownParser, parseCode({ codeParser }));

export const pageLanguage = new Language(commonmarkLanguage.data, new ChunkedParser(pageParser), [], "markdown");
