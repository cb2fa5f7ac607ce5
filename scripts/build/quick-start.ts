import { isBuiltin } from "node:module";
import type { Plugin } from "rolldown";

const BUILT_IN = "\0built-in:";
const LATE = "\0late:";
const SDK_SHIMS = "\0sdk-shims";
const STAND_IN = "\0stand-in:";

/** Each name is looked up once, and is an ordinary property from then on. Nothing can list the names, so never spread it. */
const atFirstUse = (load: string) => `module.exports = Object.create(new Proxy({}, {
  get: (_, name, found) => Object.defineProperty(found, name, { value: ${load}[name] })[name],
}));`;

/**
 * Importing a built-in as an ES module runs all its lazy getters: `node:http` alone loads the whole of undici. One that
 * our own code imports is not even loaded until it is used, since most are not needed for the first answer.
 */
export const lazyBuiltIns: Plugin = {
  name: "lazy-built-ins",
  resolveId: {
    order: "pre",
    handler(id, importer, { kind }) {
      const isImported = kind === "import-statement" && !importer?.startsWith("\0");
      if (!isImported || !isBuiltin(id)) return null;
      return `${importer?.includes("node_modules") ? BUILT_IN : LATE}${id.replace("node:", "")}.cjs`;
    },
  },
  load: {
    filter: { id: /^\0(built-in|late):/ },
    handler(id) {
      const name = JSON.stringify(`node:${id.slice(id.lastIndexOf(":") + 1, -".cjs".length)}`);
      const load = `process.getBuiltinModule(${name})`;
      const code = id.startsWith(LATE) ? atFirstUse(load) : `module.exports = ${load};`;
      return { code, moduleSideEffects: false };
    },
  },
};

/** The MCP SDK loads Ajv at every start, but needs it only for elicitation and raw JSON Schemas. We use neither. */
export const withoutAjv: Plugin = {
  name: "without-ajv",
  resolveId: { filter: { id: /^@modelcontextprotocol\/server\/_shims$/ }, handler: () => SDK_SHIMS },
  load: {
    filter: { id: /^\0sdk-shims$/ },
    handler: () => `
      export const process = globalThis.process;
      export class DefaultJsonSchemaValidator {
        getValidator() {
          throw new Error("The build leaves Ajv out: see scripts/build/quick-start.ts.");
        }
      }`,
  },
};

/** These fill large tables as they load, and few starts need them. A bundled `require` runs a module at its first call. */
const STAND_INS: Record<string, string> = {
  mime: `const load = () => require("mime").default;
    export default new Proxy({}, { get: (_, method) => load()[method].bind(load()) });`,
  "@lezer/yaml": `export const parser = { parse: (text) => require("@lezer/yaml").parser.parse(text) };`,
  "entities/decode": `export const decodeHTMLStrict = (text) => require("entities/decode").decodeHTMLStrict(text);`,
};

export const lazyTables: Plugin = {
  name: "lazy-tables",
  resolveId(id, importer, { kind }) {
    const isOurs = kind === "import-statement" && !importer?.includes("node_modules");
    return isOurs && Object.hasOwn(STAND_INS, id) ? `${STAND_IN}${id}` : null;
  },
  load: { filter: { id: /^\0stand-in:/ }, handler: (id) => STAND_INS[id.slice(STAND_IN.length)] },
};
