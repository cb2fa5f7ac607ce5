import { readFileSync, realpathSync } from "node:fs";
import { registerHooks } from "node:module";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti/static";
import * as typebox from "typebox";
import * as agentKit from "../../../kit/agent-kit.ts";
import * as extensionKit from "../../../kit/extension-kit.ts";
import { Refusal } from "../../../model/errors.ts";
import { sourceHash } from "../../sources.ts";
import { subset } from "./registration.ts";

const IMPORTS =
  "An extension may import the two kits, typebox, Node's own modules, and project files by a literal relative path.";

const piPackages = ["pi-coding-agent", "pi-agent-core", "pi-ai", "pi-tui"].map((name) => `@earendil-works/${name}`);

/** jiti reads only the names that a module says it has. */
const refusingModule = (name: string) => new Proxy(subset(name, {}), { has: () => true });

const virtualModules = {
  "onlythis/extension-kit": extensionKit,
  "@pi-web/extension-kit": extensionKit,
  "onlythis/agent-kit": agentKit,
  typebox,
  "@sinclair/typebox": typebox,
  ...Object.fromEntries(piPackages.map((name) => [name, refusingModule(name)])),
};

/** Gives a file's default export. From here on this process runs no file but those in `hashes`, as they were (A4). */
export function createLoader(hashes: Record<string, string>): (file: string) => Promise<unknown> {
  const mustBeTrusted = (file: string, source: string) => {
    const trusted = hashes[realpathSync(file)];
    if (trusted === sourceHash(source)) return;
    const name = relative(process.cwd(), file);
    throw trusted
      ? new Refusal("INVALID", `${name} has changed since it was trusted.`, "Trust it again.")
      : new Refusal("INVALID", `${name} is not among the trusted files.`, IMPORTS);
  };
  const options = { fsCache: false, moduleCache: false, tryNative: false, virtualModules };
  const compiler = createJiti(import.meta.url, options);
  // Starting the compiler takes a while, which must not count against the first extension's time.
  compiler.transform({ source: "export {}", filename: "start.ts", ts: true });
  const jiti = createJiti(import.meta.url, {
    ...options,
    transform(request) {
      const file = request.filename ?? "";
      mustBeTrusted(file, readFileSync(file, "utf8"));
      return { code: compiler.transform(request) };
    },
  });
  // jiti leaves plain JavaScript and JSON to Node.
  registerHooks({
    load(url, context, next) {
      if (url.startsWith("file:")) mustBeTrusted(fileURLToPath(url), readFileSync(new URL(url), "utf8"));
      return next(url, context);
    },
  });
  return async (file) => {
    try {
      return await jiti.import(file, { default: true });
    } catch (error) {
      const missing = /^Cannot find (?:module|package) '[^']+'/.exec(error instanceof Error ? error.message : "");
      throw missing ? new Refusal("NOT_FOUND", `${missing[0]}.`, IMPORTS) : error;
    }
  };
}
