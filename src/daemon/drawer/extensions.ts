import { z } from "zod";
import { type Audience, type Extension, ExtensionHost } from "../../agent/extension-host.ts";
import type { ToolSpec } from "../../agent/protocol.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { textOf } from "../../model/tool.ts";
import type { ChatSettings, ExtensionsState, OfferedTool, TrustState } from "../../model/wire/drawer.ts";
import { catalog } from "../../tools/definitions/index.ts";
import type { ExtraTool } from "../../tools/dispatch.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { COMMAND } from "../installation.ts";
import type { Chat, Task } from "./chat.ts";
import { storeTrust, surveyTrust, type TrustStore } from "./trust.ts";

const BUILT_IN = [...catalog.map(({ name }) => name), "/compact", "/new"];
const TRUST_FIRST = `Review it in the drawer, or run \`${COMMAND} trust\`.`;

/** Whether a chat with this agent, or with none, has the extension. */
const serves = ({ source }: Extension, agent: string | null) => source.agent === undefined || source.agent === agent;

/** The project's extensions and agents: which may run, what they offer, and running them. */
export class Extensions {
  readonly #workspace: TrustStore & Pick<Workspace, "events">;
  readonly #host: ExtensionHost;
  #digest?: string;

  constructor(workspace: TrustStore & Pick<Workspace, "events">, beforeStart: () => void) {
    this.#workspace = workspace;
    this.#host = new ExtensionHost({
      projectRoot: workspace.projectRoot,
      beforeStart,
      onProblem: () => this.#announce(),
    });
  }

  trust(): TrustState {
    return surveyTrust(this.#workspace).state;
  }

  async setTrust(trusted: boolean, digest?: string): Promise<TrustState> {
    storeTrust(this.#workspace, trusted, digest);
    // Ends what is running, and gives those that failed to load another try.
    await this.#host.use([]);
    this.#announce();
    return this.trust();
  }

  async state(): Promise<ExtensionsState> {
    const { survey, extensions, clashes } = await this.#load();
    const agents = new Set(survey.sources.flatMap(({ agent }) => agent ?? []));
    return {
      trust: survey.state,
      agents: [...agents].map((id) => {
        const defined = extensions.find(({ source }) => source.isAgent && source.agent === id)?.agent;
        return { id, name: defined?.name ?? id, model: defined?.model };
      }),
      commands: extensions.flatMap(({ commands, source }) =>
        commands.map((command) => ({ ...command, source: source.path, agent: source.agent })),
      ),
      problems: [...this.#host.problems, ...clashes],
    };
  }

  /** Refuses an agent that cannot run, since a chat would then quietly lack its instructions. */
  async agent(id: string | null): Promise<Extension["agent"]> {
    if (id === null) return undefined;
    const { survey, extensions } = await this.#load();
    const own = survey.sources.filter(({ agent }) => agent === id);
    if (own.length === 0) throw new Refusal("NOT_FOUND", `There is no agent "${id}".`, "Pick another.");
    const source = own.find(({ isAgent }) => isAgent);
    if (!source) return undefined;
    if (!survey.runnable.includes(source)) throw new Refusal("INVALID", `${source.path} is not trusted.`, TRUST_FIRST);
    const loaded = extensions.find((extension) => extension.source.path === source.path);
    if (loaded) return loaded.agent;
    const cause = this.#host.problems.find((problem) => problem.source === source.path)?.message;
    throw new Refusal("INVALID", `${source.path} did not load.`, cause);
  }

  async tools(agent: string | null): Promise<(ToolSpec & { source: string })[]> {
    return (await this.#load()).extensions
      .filter((extension) => serves(extension, agent))
      .flatMap(({ tools, source }) => tools.map((tool) => ({ ...tool, source: source.path })));
  }

  /** A tool in the form that the dispatcher runs. With no chat it may be any agent's, and nobody answers its cards. */
  async tool(name: string, within?: { chat: Chat; agent: string | null }) {
    const owner = (await this.#load()).extensions.find(
      (extension) => (!within || serves(extension, within.agent)) && extension.tools.some((tool) => tool.name === name),
    );
    if (!owner) return undefined;
    const run = async (args: unknown, cancelled?: AbortSignal) => {
      // A card that the tool leaves open ends with the call.
      const finished = new AbortController();
      const signal = AbortSignal.any([finished.signal, ...(cancelled ? [cancelled] : [])]);
      const audience: Audience = within?.chat.audience(signal, owner.source.path) ?? { signal };
      const { content, isError } = await this.#host
        .runTool(owner, name, args, audience)
        .finally(() => finished.abort());
      if (!isError) return content;
      throw new Refusal("INVALID", textOf({ content }));
    };
    const input = z.record(z.string(), z.unknown());
    return { definition: { name, description: "", input, effect: "unconfined" }, run } satisfies ExtraTool;
  }

  /** Finds a command, and gives a function that starts it in a chat. Gives nothing for a sentence that only looks like one. */
  async command(name: string, args: string, agent: string | null): Promise<((chat: Chat) => void) | undefined> {
    const { survey, extensions } = await this.#load();
    const owner = extensions.find(
      (each) => serves(each, agent) && each.commands.some((command) => command.name === name),
    );
    if (!owner) {
      const isWaiting = survey.runnable.length < survey.sources.length;
      const mayBeCommand = isWaiting || extensions.length < survey.runnable.length || args === "";
      if (!mayBeCommand && !extensions.some(({ commands }) => commands.some((each) => each.name === name)))
        return undefined;
      const nextStep = isWaiting
        ? `An extension is waiting to be trusted. ${TRUST_FIRST}`
        : "Type / to see the commands.";
      throw new Refusal("NOT_FOUND", `There is no command /${name}.`, nextStep);
    }
    const source = owner.source.path;
    return (chat) => {
      const stopper = new AbortController();
      const task: Task = {
        status: "working",
        stop() {
          stopper.abort();
          chat.untrack(task);
        },
      };
      chat.track(task);
      this.#host
        .runCommand(owner, name, args, chat.audience(stopper.signal, source))
        .catch((error) => {
          if (stopper.signal.aborted) return;
          chat.notify({ level: "error", text: `/${name} failed: ${toFailure(error).message}`, source });
        })
        .finally(() => task.stop());
    };
  }

  close(): Promise<void> {
    return this.#host.close();
  }

  async #load() {
    const survey = surveyTrust(this.#workspace);
    if (survey.state.digest !== (this.#digest ?? survey.state.digest)) this.#announce();
    this.#digest = survey.state.digest;
    return { survey, ...withoutClashes(await this.#host.use(survey.runnable)) };
  }

  #announce(): void {
    this.#workspace.events.emit("extensions.changed", {});
  }
}

/** The first to take a name keeps it, and nothing may stand in for one of ours. */
function withoutClashes(loaded: Extension[]) {
  const clashes: ExtensionsState["problems"] = [];
  const extensions: Extension[] = [];
  for (const extension of loaded) {
    const taken = extensions
      .filter((earlier) => serves(earlier, extension.source.agent ?? null))
      .flatMap(({ tools, commands }) => [...tools.map(({ name }) => name), ...commands.map(({ name }) => `/${name}`)]);
    const isFree = (name: string) => {
      if (!BUILT_IN.includes(name) && !taken.includes(name)) return true;
      clashes.push({ source: extension.source.path, message: `The name ${name} is taken. Choose another.` });
      return false;
    };
    extensions.push({
      ...extension,
      tools: extension.tools.filter(({ name }) => isFree(name)),
      commands: extension.commands.filter(({ name }) => isFree(`/${name}`)),
    });
  }
  return { extensions, clashes };
}

/** Hidden tools serve hosts and hooks, and are never the model's to call. */
export const ownTools: ToolSpec[] = catalog
  .filter(({ hidden }) => !hidden)
  .map(({ name, description, input }) => {
    const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: "input" });
    return { name, description, parameters };
  });

/** A narrowed fence is for an outside client's conversation, so it is never for a chat of the drawer. */
export const bindsDrawerReads = (fence: Workspace["fence"]): boolean =>
  fence.binds({ id: "", kind: "drawer", client: "" }) && !fence.writesOnly;

/** Only what the model is told of. The dispatcher refuses a withheld tool whether or not it was offered. */
export async function offeredTools(
  fence: Workspace["fence"],
  extensions: Extensions,
  settings: ChatSettings,
): Promise<(ToolSpec & OfferedTool)[]> {
  const isConfined = settings.mode === "plan" || settings.fence !== null || bindsDrawerReads(fence);

  return [
    ...ownTools.map((tool) => ({ ...tool, withheld: false })),
    ...(await extensions.tools(settings.agent)).map((tool) => ({ ...tool, withheld: isConfined })),
  ];
}
