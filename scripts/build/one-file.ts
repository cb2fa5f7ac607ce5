import type { Plugin } from "vite";
import { forScriptElement } from "./inline-script.ts";

/** Folds the script and styles into the HTML, because a chat host loads one resource and blocks every other. */
export function oneFile(maxBytes: number): Plugin {
  return {
    name: "one-file",
    config: () => ({
      build: {
        assetsInlineLimit: () => true,
        cssCodeSplit: false,
        modulePreload: false,
        rolldownOptions: { output: { codeSplitting: false } },
      },
    }),
    generateBundle: {
      order: "post",
      handler(_options, bundle) {
        const page = bundle["index.html"];
        if (page?.type !== "asset") return this.error("The build made no index.html.");
        const take = (url: string) => {
          const name = url.replace(/^\//, "");
          const file = bundle[name] ?? this.error(`The build made no ${name}.`);
          delete bundle[name];
          return file.type === "chunk" ? file.code : String(file.source);
        };
        const html = String(page.source).replace(
          /<script [^>]*src="([^"]+)"><\/script>|<link rel="stylesheet" [^>]*href="([^"]+)">/g,
          (_tag, code: string | undefined, styles: string) =>
            code ? `<script type="module">${forScriptElement(take(code))}</script>` : `<style>${take(styles)}</style>`,
        );
        page.source = html;

        const leftOver = Object.keys(bundle).filter((name) => name !== "index.html");
        if (leftOver.length > 0) this.error(`These files cannot be folded into the page: ${leftOver.join(", ")}`);
        const bytes = Buffer.byteLength(html);
        if (bytes > maxBytes) this.error(`The page is ${bytes} bytes; the limit is ${maxBytes}.`);
      },
    },
  };
}
