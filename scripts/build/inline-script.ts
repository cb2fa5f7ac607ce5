import { rolldown } from "rolldown";
import type { Plugin } from "vite";

const SUFFIX = /\?inline-script$/;

/** Inside a script element, the HTML parser acts on these two even in a string. */
export const forScriptElement = (code: string): string => code.replace(/<(?=\/script|!--)/gi, "\\x3C");

/** `import code from "./a.ts?inline-script"` gives that module and its imports as the text of one classic script. */
export const inlineScript: Plugin = {
  name: "inline-script",
  enforce: "pre",
  load: {
    filter: { id: SUFFIX },
    async handler(id) {
      const bundle = await rolldown({ input: id.replace(SUFFIX, "") });
      const [{ code, moduleIds }] = (await bundle.generate({ format: "iife", minify: true })).output;
      await bundle.close();
      const files = moduleIds.filter((file) => !file.startsWith("\0"));
      for (const file of files) this.addWatchFile(file);
      return { code: `export default ${JSON.stringify(forScriptElement(code))}`, moduleType: "js", meta: { files } };
    },
  },
};
