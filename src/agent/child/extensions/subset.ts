import { Refusal } from "../../../model/errors.ts";

const SUPPORTED =
  "Extensions in onlythis have registerCommand and registerTool, and ctx.cwd, ctx.hasUI, ctx.ui.notify, " +
  "ctx.ui.confirm, ctx.ui.select and ctx.ui.input.";

/** Names that the language and the module loader probe for. */
const PROBES = new Set(["then", "toJSON", "__esModule", "default"]);

/** Reaching for anything that `supported` lacks, such as the rest of Pi's API, says what there is instead. */
export const subset = <T extends object>(label: string, supported: T): T =>
  new Proxy(supported, {
    get(target, key) {
      if (typeof key === "symbol" || key in target || PROBES.has(key)) return Reflect.get(target, key);
      throw new Refusal("INVALID", `${label}.${key} is not supported.`, SUPPORTED);
    },
  });
