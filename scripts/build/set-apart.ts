import { type ESTree, type Plugin, parseSync, Visitor } from "vite";

interface Statement {
  text: string;
  declares: string[];
  mentions: string[];
}

function declaredBy(node: ESTree.Statement): string[] {
  if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") return node.id ? [node.id.name] : [];
  return node.type === "VariableDeclaration" ? node.declarations.flatMap(({ id }) => namesIn(id)) : [];
}

function namesIn(node: ESTree.Node): string[] {
  const names: string[] = [];
  const visitor = new Visitor({ Identifier: ({ name }) => void names.push(name) });
  visitor.visit({ type: "Program", body: [node] } as ESTree.Program);
  return names;
}

/**
 * Cuts a module in two: `apart` has the exports that match, with all that only they use, and `core` has the rest.
 * `index` exports what the whole did. Each part imports the others as `url` with its name for a query.
 */
export function splitModule(code: string, url: string, isApart: RegExp): Record<"index" | "core" | "apart", string> {
  const imports: string[] = [];
  const passedOn: string[] = [];
  const exported: string[] = [];
  const statements: Statement[] = [];
  for (const node of parseSync("library.js", code).program.body) {
    const text = code.slice(node.start, node.end);
    if (node.type === "ImportDeclaration") imports.push(text);
    else if (!node.type.startsWith("Export"))
      statements.push({ text, declares: declaredBy(node), mentions: namesIn(node) });
    else if ("source" in node && node.source) passedOn.push(text);
    else if (/^export \{[\w$, ]*\}/.test(text) && !text.includes(" as ")) exported.push(...new Set(namesIn(node)));
    else throw new Error(`${url} cannot be split, since it has this export: ${text.slice(0, 80)}`);
  }

  // What declares nothing is there for its effect.
  const core = new Set(
    statements.filter(
      ({ declares }) =>
        declares.length === 0 || declares.some((name) => exported.includes(name) && !isApart.test(name)),
    ),
  );
  const declarations = new Map(statements.flatMap((each) => each.declares.map((name) => [name, each] as const)));
  for (const { mentions } of core)
    for (const found of mentions.flatMap((name) => declarations.get(name) ?? [])) core.add(found);

  const from = (part: string) => `from ${JSON.stringify(`${url}?${part}`)};`;
  const [kept, moved] = [statements.filter((each) => core.has(each)), statements.filter((each) => !core.has(each))];
  const names = (part: Statement[]) => part.flatMap(({ declares }) => declares);
  const body = (part: Statement[]) => [...imports, ...part.map(({ text }) => text), `export { ${names(part)} };`];
  const pass = (part: Statement[]) => `export { ${names(part).filter((name) => exported.includes(name))} }`;
  return {
    index: [...passedOn, `${pass(kept)} ${from("core")}`, `${pass(moved)} ${from("apart")}`].join("\n"),
    core: body(kept).join("\n"),
    apart: [`import { ${names(kept)} } ${from("core")}`, ...body(moved)].join("\n"),
  };
}

/** A bundler moves only whole modules, so a library of one file would load all that any part of the app uses of it. */
export function setApart(library: string, exports: RegExp): Plugin {
  return {
    name: `set-apart:${library}`,
    apply: "build",
    transform: {
      filter: { id: new RegExp(`/node_modules/${library}/`) },
      handler(code, id) {
        const [url = id, part] = id.split("?");
        const parts = splitModule(code, url, exports);
        return {
          code: parts[part === "core" || part === "apart" ? part : "index"],
          map: null,
          moduleSideEffects: false,
        };
      },
    },
  };
}
