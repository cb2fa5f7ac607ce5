const fence = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;
const times = (count: number, line: (at: number) => string, between = "\n") =>
  Array.from({ length: count }, (_, at) => line(at + 1)).join(between);

const SENTENCE = "The gateway checks each token against the session store before it forwards the request. ";

/** What agents put on cards, by kind. The files that they name are written by the test. */
export const AGENT_CARDS: Record<
  string,
  { text?: string; title?: string; width?: number; file?: string; url?: string }
> = {
  word: { text: "Gateway" },
  sentence: { text: SENTENCE },
  prose: { text: times(3, () => SENTENCE.repeat(4), "\n\n") },
  titled: { title: "How a request reaches the billing service", text: SENTENCE },
  capitals: { text: "**WWW MMM HTTP_MAX_WINDOW @ 100% + <= >= ###** ".repeat(4), width: 220 },
  headings: {
    text: times(6, (level) => `${"#".repeat(level)} Heading of level ${level}\n\nOne line below it.`, "\n\n"),
  },
  sections: { text: times(6, (at) => `## Step ${at}\n${SENTENCE}`) },
  longHeading: { text: "# Migrating every service to the new authentication middleware", width: 240 },
  code: { text: times(3, (at) => fence("ts", `const step${at} = await run(${at});\nif (!step${at}) return;`), "\n\n") },
  wrappedCode: { text: fence("sh", `curl ${"--header 'Accept: application/json' ".repeat(5)}\n\n\tdone`), width: 300 },
  inline: {
    text: "Call `retry(request, { times: 3 })` or ~~`poll()`~~, ==never== *both*: see [the plan](plan.md). ".repeat(3),
  },
  table: { text: `| Name | Cost | Note |\n| :- | -: | :-: |\n${times(6, (at) => `| Plan ${at} | | \`v${at}\` |`)}` },
  wrappedTable: {
    text: `| Option | For | Against |\n|-|-|-|\n${times(3, (at) => `| ${at} | ${SENTENCE} | ${SENTENCE.repeat(2)} |`)}`,
  },
  wideTable: { text: `|${times(12, (at) => `Quarter${at}`, "|")}|\n|${"-|".repeat(12)}\n|${times(12, String, "|")}|` },
  lists: {
    text: `1. First\n   - ${SENTENCE}\n     - deeper\n2. Second\n\nThen:\n${times(4, (at) => `- [${at % 2 ? "x" : " "}] Task ${at}`)}`,
  },
  looseList: {
    text: `${times(4, (at) => `- Point ${at}\n\n  ${fence("", "run()").replaceAll("\n", "\n  ")}`, "\n\n")}\n\nEnd`,
  },
  quotes: {
    text: `> ${SENTENCE}\n>\n> > Inner\n\n---\n\n> [!warning] Careful\n> ${SENTENCE}\n> - one\n\n> [!tip]- Folded\n> Hidden`,
  },
  footnote: { text: `A claim[^1] and a [reference][r].\n\n[^1]: ${SENTENCE}\n\n[r]: https://example.com` },
  address: { text: `https://example.com/${"a-very/long_path".repeat(8)}`, width: 260 },
  chinese: { text: `## 发布计划\n\n${"网关在转发请求之前，会先检查每个令牌。".repeat(6)}` },
  russian: { text: "**Шлюз** проверяет каждый жетон, прежде чем переслать запрос дальше. ".repeat(4) },
  emoji: { text: times(4, () => "✅ Done 🚀 shipped ⚠️ risky ❌ dropped"), width: 220 },
  tags: {
    text: "Owned by #backend and #platform/auth &mdash; press <kbd>Esc</kbd>, H<sub>2</sub>O, x<sup>2</sup> %%for now%% ^owner\n\n<!-- unseen\nlines -->",
  },
  html: {
    text: `<h2 align="center">Title</h2>\n<p>${SENTENCE}</p>\n<table><tr><th>A<th>B<tr><td>1<td><b>2</b></table>\n\n<details open><summary>More</summary>\n\n- ${SENTENCE}\n\n</details>`,
  },
  frontMatter: { text: "---\ncssclasses: wide\ntags: [a, b]\n---\n# Heading\nBody" },
  maths: {
    text: "Let $x_i = \\frac{a}{b}$ be given.\n\n$$\n\\sum_{i=1}^n \\frac{x_i^2}{\\sqrt{1+y}}\n$$\n\n$$\\begin{pmatrix}a&b\\\\c&d\\\\e&f\\end{pmatrix}$$",
  },
  flow: {
    text: `## Flow\n${fence("mermaid", `graph TD\n${times(7, (at) => `N${at}[Step ${at}] --> N${at + 1}[Step ${at + 1}]`)}`)}`,
  },
  wideFlow: { text: fence("mermaid", `graph LR\n${times(5, (at) => `N${at}[Service ${at}] --> N${at + 1}`)}`) },
  sequence: { text: fence("mermaid", "sequenceDiagram\nApp->>API: sign in\nAPI-->>App: token") },
  brokenDiagram: { text: fence("mermaid", "graph TD\nA -->") },
  portrait: { text: "The new screen:\n\n![Phone](portrait.png)" },
  pictures: {
    text: "![[wide.png|120]] beside ![[wide.png]]\n\n![](lost.png) and ![Logo](https://example.com/logo.png)",
  },
  embed: { text: "Before\n![[plan#Risks]]\nAfter" },
  page: { file: "plan.md" },
  section: { file: "plan.md#Risks" },
  lines: { file: "app.ts#L1-L70" },
  file: { file: "quarterly-report-of-the-billing-service.zip" },
  link: { url: `https://example.com/${"docs/".repeat(30)}` },
};

export const PLAN = `---\nstatus: draft\n---\n# Plan\n\n${SENTENCE.repeat(3).replace(/(\S+ \S+) /g, "$1\n")}\n\n## Risks\n\n${times(8, (at) => `- Risk ${at}`)}\n\n![](wide.png)\n`;
export const SOURCE = `${times(80, (at) => `export const value${at} = compute(${at});`)}\n`;
export const PLAIN = `# not a heading\n\n    indented\n${SENTENCE}`;
