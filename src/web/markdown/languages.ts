import { LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { whenServed } from "../connection/transport.ts";

/** Each one loads on first use. The board inside a chat is a single file, so it has none. */
const known =
  import.meta.env.MODE === "embed"
    ? []
    : languages.map((each) =>
        LanguageDescription.of({ ...each, support: undefined, load: () => whenServed(() => each.load()) }),
      );

export const languageNamed = (name: string): LanguageDescription | null =>
  LanguageDescription.matchLanguageName(known, name, false) ?? languageOfFile(name) ?? languageOfFile(`code.${name}`);

export const languageOfFile = (name: string): LanguageDescription | null =>
  LanguageDescription.matchFilename(known, name);
