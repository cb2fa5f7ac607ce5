import type { DocumentPath } from "../../../model/document.ts";
import { NOTHING, textUrl } from "../urls.ts";
import type { Load } from "./files.ts";

const IMPORTERS = ["ImportDeclaration", "ExportDeclaration", "DynamicImportExpression"];
const RELATIVE = /^(\.\.?\/|\/(?!\/))/;

/** A mock-up's local scripts. One is given only if the person has allowed it by name, since its text can be read. */
export class Scripts {
  /** Every file that the mock-up asks to run, allowed or not. */
  readonly named = new Set<DocumentPath>();
  /** For the import map. Modules may import each other in a circle, so they cannot hold each other's text. */
  readonly imports: Record<string, string> = {};
  /** The mock-up's own import map, which ours must be merged with. */
  own: { imports?: Record<string, unknown> } = {};
  readonly #path: DocumentPath;
  readonly #load: Load;
  readonly #allowed: DocumentPath[];

  constructor(path: DocumentPath, load: Load, allowed: DocumentPath[]) {
    this.#path = path;
    this.#load = load;
    this.#allowed = allowed;
  }

  #urlOf(path: DocumentPath, code: string): string {
    this.named.add(path);
    return this.#allowed.includes(path) ? textUrl("text/javascript", code) : NOTHING;
  }

  async classic(from: DocumentPath, url: string): Promise<string> {
    const file = await this.#load(from, url, "script");
    return file ? this.#urlOf(file.path, await file.text()) : NOTHING;
  }

  /** Gives the name by which it is imported. */
  async module(from: DocumentPath, url: string): Promise<string> {
    const file = await this.#load(from, url, "script");
    if (!file) return NOTHING;
    const name = `@mock-up/${encodeURIComponent(file.path.toWellFormed())}`;
    if (name in this.imports) return name;
    this.imports[name] = NOTHING;
    this.imports[name] = this.#urlOf(file.path, await this.withImports(await file.text(), file.path));
    return name;
  }

  /** What the mock-up's own import map makes of a bare name. */
  #mapped(name: string): string {
    const imports = Object(this.own.imports);
    const fits = (key: string) => key === name || (key.endsWith("/") && name.startsWith(key));
    const [key] = Object.keys(imports)
      .filter(fits)
      .sort((a, b) => b.length - a.length);
    return key === undefined ? name : imports[key] + name.slice(key.length);
  }

  /** A module's code, with its local imports renamed for the import map. */
  async withImports(code: string, from: DocumentPath): Promise<string> {
    const { parser } = await import("@lezer/javascript");
    const pieces: (string | Promise<string>)[] = [];
    let done = 0;
    parser.parse(code).iterate({
      enter: (node) => {
        if (node.name !== "String" || !IMPORTERS.includes(node.node.parent?.name ?? "")) return;
        const name = code.slice(node.from + 1, node.to - 1);
        const [base, url] = RELATIVE.test(name) ? [from, name] : [this.#path, this.#mapped(name)];
        if (!RELATIVE.test(url) || node.node.prevSibling?.name === "default") return;
        pieces.push(code.slice(done, node.from), this.module(base, url).then(JSON.stringify));
        done = node.to;
      },
    });
    return (await Promise.all([...pieces, code.slice(done)])).join("");
  }
}
