import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withLineFeeds } from "../../src/model/text.ts";

/** The name and text of each such file in a folder of the corpus. */
export function filesIn(name: string, ending: string): [string, string][] {
  const folder = join(process.env.CORPUS ?? "", name);
  const names = existsSync(folder) ? readdirSync(folder).filter((each) => each.endsWith(ending)) : [];
  return names.map((each) => [each, withLineFeeds(readFileSync(join(folder, each), "utf8").replace(/^\uFEFF/, ""))]);
}

/** A specification's examples: a name such as `gfm 12`, the Markdown, and the HTML that it should give. */
export const examplesIn = ([name, text]: [string, string]): [string, string, string][] =>
  [...text.matchAll(/^`{32} example.*\n([\s\S]*?)^\.\n([\s\S]*?)^`{32}$/gm)].map(
    ([, markdown = "", html = ""], index) => [
      `${name.replace(/\.txt$/, "")} ${index + 1}`,
      markdown.replaceAll("→", "\t"),
      html.replaceAll("→", "\t"),
    ],
  );
