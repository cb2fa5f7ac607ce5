import TurndownService from "turndown";

const isLinkable = (url: string | null) => url !== null && /^(https?|mailto|onlythis):/i.test(url);

/** Word processors say it with styles, and Google Docs wraps all in a `b` that is not bold. */
function emphasisOf({ nodeName, style }: HTMLElement): string[] {
  const weight = style.fontWeight || (/^(B|STRONG)$/.test(nodeName) ? "bold" : "");
  const isBold = weight === "bold" || Number(weight) >= 600;
  const isItalic = /^(I|EM)$/.test(nodeName) || style.fontStyle === "italic";
  const isStruck = /^(S|DEL|STRIKE)$/.test(nodeName) || style.textDecoration.includes("line-through");
  return [isBold && "**", isItalic && "*", isStruck && "~~", nodeName === "MARK" && "=="].filter(
    (mark) => mark !== false,
  );
}

const EMPHASES = "b, strong, i, em, s, del, strike, mark, span";

function emphasised(content: string, node: HTMLElement): string {
  if (content.trim() === "" || content.includes("\n\n") || node.closest("h1, h2, h3, h4, h5, h6")) return content;
  const outer = node.parentElement?.closest<HTMLElement>(EMPHASES);
  const marks = emphasisOf(node).filter((mark) => !outer || !emphasisOf(outer).includes(mark));
  return marks.join("") + content + marks.toReversed().join("");
}

function listItem(content: string, item: HTMLElement): string {
  const list = item.parentElement;
  const items = [...(list?.children ?? [])].filter(({ nodeName }) => nodeName === "LI");
  const marker = list?.nodeName === "OL" ? `${Number(list.getAttribute("start") ?? 1) + items.indexOf(item)}. ` : "- ";
  return `${marker}${content.trim().replace(/\n(?!\n)/g, `\n${" ".repeat(marker.length)}`)}\n`;
}

function table(node: HTMLTableElement): string {
  const cellOf = (cell: HTMLTableCellElement) => [
    service
      .turndown(cell)
      .replaceAll("|", "\\|")
      .replace(/\s*\n\s*/g, "<br>"),
    ...Array<string>(Math.max(0, cell.colSpan - 1)).fill(""),
  ];
  const rows = [...node.rows].map((row) => [...row.cells].flatMap(cellOf));
  // One cell of a spreadsheet is its text.
  if (rows.flat().length === 1) return `\n\n${service.turndown(node.rows[0]?.cells[0] ?? "")}\n\n`;
  const columns = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const line = (cells: string[], blank = "") =>
    `| ${Array.from({ length: columns }, (_, at) => cells[at] ?? blank).join(" | ")} |`;
  const [head = [], ...body] = rows;
  const caption = node.caption ? `${service.turndown(node.caption)}\n\n` : "";
  return `\n\n${caption}${[line(head), line([], "---"), ...body.map((row) => line(row))].join("\n")}\n\n`;
}

function fence(node: HTMLElement): string {
  const code = (node.textContent ?? "").replace(/\n$/, "");
  const classes = [node, node.firstElementChild, node.parentElement].map((each) => each?.className).join(" ");
  const language = /(?:language|lang|highlight-source)-([\w+#]+)/.exec(classes)?.[1] ?? "";
  const mark = "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `\n\n${mark}${language}\n${code}\n${mark}\n\n`;
}

const service = new TurndownService({ headingStyle: "atx", hr: "---" })
  .remove(["script", "style", "title"])
  .addRule("emphasis", { filter: (node) => node.matches(EMPHASES), replacement: emphasised })
  .addRule("item", { filter: "li", replacement: listItem })
  .addRule("task", {
    filter: (node) => node.matches("li input[type=checkbox]"),
    replacement: (_, box) =>
      `[${box.hasAttribute("checked") ? "x" : " "}]${/^\s/.test(box.nextSibling?.textContent ?? "") ? "" : " "}`,
  })
  .addRule("table", { filter: "table", replacement: (_, node) => table(node as HTMLTableElement) })
  .addRule("code", { filter: "pre", replacement: (_, node) => fence(node) })
  .addRule("no link", {
    filter: (node) =>
      node.nodeName === "A" &&
      !(isLinkable(node.getAttribute("href")) && (node.textContent?.trim() || node.querySelector("img"))),
    replacement: (content) => content,
  });

const escapeCommonMark = service.escape.bind(service);
// A page gives more marks a meaning than CommonMark does. An underscore inside a word has none.
service.escape = (text) =>
  escapeCommonMark(text)
    .replace(/<(?=[a-z/!])|&(?=#?\w+;)|==|%%|~~|\$(?=[^\s\d])/gi, "\\$&")
    .replace(/(?<=[\p{L}\p{N}])\\_(?=[\p{L}\p{N}])/gu, "_");

/** Nothing in `body` is run or loaded, as long as it belongs to a parsed document and not to the app's. */
export function htmlToMarkdown(body: HTMLElement): string {
  // Google Docs puts a sub-list beside its item, not in it.
  for (const list of body.querySelectorAll("li + ul, li + ol")) list.previousElementSibling?.append(list);
  for (const only of body.querySelectorAll("li > p:only-of-type")) only.replaceWith(...only.childNodes);
  for (const br of body.querySelectorAll("pre br")) br.replaceWith("\n");
  return service.turndown(body);
}
