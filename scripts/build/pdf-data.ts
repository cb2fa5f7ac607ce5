import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { root } from "../root.ts";

const PACKAGE = join(root, "node_modules/pdfjs-dist");

/** Character maps, the two fonts that no system has, and the decoders of scans, each with its licence. */
const WANTED = [
  "cmaps/*",
  "standard_fonts/{FoxitDingbats.pfb,FoxitSymbol.pfb,LICENSE_FOXIT}",
  "wasm/{*_nowasm_fallback.js,LICENSE_*JBIG2,LICENSE_*OPENJPEG}",
];

/** Ships the files that pdf.js fetches by name, when a PDF needs one. */
export function pdfData(): Plugin {
  const { version } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  const folder = `assets/pdfjs-${version}`;
  return {
    name: "pdf-data",
    configureServer({ middlewares }) {
      middlewares.use((request, _response, next) => {
        request.url = request.url?.replace(`/${folder}/`, `/@fs/${PACKAGE.replaceAll("\\", "/")}/`);
        next();
      });
    },
    generateBundle() {
      for (const file of globSync(WANTED, { cwd: PACKAGE })) {
        const fileName = `${folder}/${file.replaceAll("\\", "/")}`;
        this.emitFile({ type: "asset", fileName, source: readFileSync(join(PACKAGE, file)) });
      }
    },
  };
}
