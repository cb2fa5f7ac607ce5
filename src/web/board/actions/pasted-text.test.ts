import { expect, test } from "vitest";
import { pastedMarkdown } from "./pasted-text.ts";

test.each([
  "function f(a) {\n  if (a) {\n    return 1;\n  }\n}",
  "# Adds one\ndef f(a):\n    b = a + 1\n\n    return b",
  "func main() {\n\tprintln(1)\n}",
  '{\n  "a": [\n    1\n  ]\n}',
  "<ul>\n  <li>One</li>\n</ul>",
  "  const a = 1;\n  const b = 2;",
  "server:\n  port: 80",
])("the code %j is kept in a code block", (code) => {
  expect(pastedMarkdown(`${code.replaceAll("\n", "\r\n")}\r\n`)).toBe(`\`\`\`\n${code}\n\`\`\``);
});

test("nothing in the code closes its block", () => {
  expect(pastedMarkdown('f({\n  mark: "```",\n})')).toBe('````\nf({\n  mark: "```",\n})\n````');
});

test.each([
  "Some **words**\non two lines",
  "  An indented paragraph.\n\n  And another.",
  "Steps:\n- one\n  - nested\n    and wrapped\n- two",
  "Run it:\n\n```js\nif (a) {\n  b();\n}\n```",
  "Run it:\n\n    npm test\n      --watch",
  "---\ntags:\n  key: value\n---\n# Title",
  `${"A long paragraph of prose. ".repeat(9)}\n\nSigned,\n  the team`,
])("the Markdown %j stays as it is", (text) => {
  expect(pastedMarkdown(text)).toBe(text);
});
