import { AsyncLocalStorage } from "node:async_hooks";
import { Errors } from "typebox/value";
import { z } from "zod";
import type { ExtensionContext, ExtensionUi } from "../../../kit/extension-kit.ts";
import { checked, Refusal, toFailure } from "../../../model/errors.ts";
import type { Question } from "../../../model/wire/drawer.ts";
import type { CallsFromExtensions, ExtensionCalls } from "../../protocol.ts";
import { connectToParent, dieWithParent } from "../parent.ts";
import { createLoader } from "./loader.ts";
import { contributionOf, type Registration, registerAgent, registerExtension, subset } from "./registration.ts";

const resultShape = z.object({
  content: z.array(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal("text"), text: z.string() }),
      z.object({ type: z.literal("image"), data: z.string(), mimeType: z.string() }),
    ]),
  ),
  isError: z.boolean().optional(),
});

const projectRoot = process.cwd();
const registrations = new Map<string, Registration>();
const runningTools = new Map<string, AbortController>();
/** The file whose code started whatever is running, so that a stray error can be named. */
const runningFile = new AsyncLocalStorage<string>();
let importDefault: ReturnType<typeof createLoader>;

const parent = connectToParent<CallsFromExtensions, ExtensionCalls>({
  allow({ hashes }) {
    importDefault = createLoader(hashes);
  },

  load: ({ file, isAgent }) =>
    runningFile.run(file, async () => {
      const exported = await importDefault(file);
      const registration = isAgent ? registerAgent(exported) : await registerExtension(exported);
      registrations.set(file, registration);
      return contributionOf(registration);
    }),

  async command({ id, file, name, args, hasUi }) {
    const command = registrations.get(file)?.commands.get(name) ?? notLoaded(name);
    await runningFile.run(file, () => command.handler(args, contextOf(id, hasUi)));
  },

  async tool({ id, file, name, args, hasUi }) {
    const tool = registrations.get(file)?.tools.get(name) ?? notLoaded(name);
    const faults = Errors(tool.parameters, args).map((fault) =>
      `${fault.instancePath.slice(1)} ${fault.message}`.trim(),
    );
    if (faults.length > 0) throw new Refusal("INVALID", `The arguments do not fit ${name}: ${faults.join("; ")}.`);
    const stopper = new AbortController();
    runningTools.set(id, stopper);
    try {
      const result = await runningFile.run(file, () =>
        tool.execute(id, args, stopper.signal, () => {}, contextOf(id, hasUi)),
      );
      return checked(`The result of ${name} is not valid`, resultShape, result);
    } finally {
      runningTools.delete(id);
    }
  },

  abort({ id }) {
    runningTools.get(id)?.abort();
    runningTools.delete(id);
  },
});

function notLoaded(name: string): never {
  throw new Refusal("NOT_FOUND", `${name} is not loaded.`, "Try again.");
}

function contextOf(id: string, hasUI: boolean): ExtensionContext {
  const ask = (question: Question) => parent.call("ask", { id, question });
  const askForText = async (question: Question) => {
    const answer = await ask(question);
    return typeof answer === "string" ? answer : undefined;
  };
  const ui: ExtensionUi = {
    notify: (text, type) =>
      parent.tell("notify", { id, text: String(text), level: type === "warning" || type === "error" ? type : "info" }),
    confirm: async (title, message = "") =>
      (await ask({ type: "confirm", title: String(title), message: String(message) })) === true,
    select: async (title, options) =>
      askForText({
        type: "select",
        title: String(title),
        options: checked("The list of options is not valid", z.array(z.string()), options),
      }),
    input: (title, placeholder = "") =>
      askForText({ type: "input", title: String(title), placeholder: String(placeholder) }),
  };
  return subset("ctx", { ui: subset("ctx.ui", ui), cwd: projectRoot, hasUI });
}

dieWithParent();

process.exit = () => {
  throw new Refusal("INVALID", "process.exit would end every extension.", "Return, or throw an error.");
};

process.on("uncaughtException", (error) => {
  const file = runningFile.getStore() ?? [...registrations.keys()].find((loaded) => error?.stack?.includes(loaded));
  parent.tell("strayError", { file, message: toFailure(error).message });
});
