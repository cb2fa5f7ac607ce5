import { join } from "node:path";
import { commandOf, root, runNode } from "../root.ts";
import { buildIfStale } from "./stamp.ts";

const KITS = ["src/kit/extension-kit.ts", "src/kit/agent-kit.ts"];

/** Compiles the two kits, with their types, for the package's `exports`. Answers whether they were rebuilt. */
export async function buildKit(): Promise<boolean> {
  const { built } = await buildIfStale("kit", async (folder) => {
    const options = ["--ignoreConfig", "--declaration", "--rewriteRelativeImportExtensions", "--skipLibCheck"];
    const output = ["--target", "es2023", "--module", "nodenext", "--rootDir", "src/kit", "--outDir", folder];
    if (runNode([commandOf("typescript", "tsc"), ...options, ...output, ...KITS]) !== 0) throw new Error("tsc failed.");
    return { files: KITS.map((file) => join(root, file)) };
  });
  return built;
}
