import { toFailure } from "../../model/errors.ts";
import type { QueueItem } from "../../model/wire/attention.ts";
import type { Answer, ChatSettings, Chip, ExtensionsState, ModelId, ModelsState } from "../../model/wire/drawer.ts";
import { requestOnce, tell, transport } from "../connection/transport.ts";
import { usePointing } from "../pointing/store.ts";
import { showFailure } from "../ui/toast.ts";
import { distinct, followDrawer, openChat, refreshModels, rememberSettings, takeBack, useDrawer } from "./store.ts";

const { getState: get, setState: set } = useDrawer;

type State = ReturnType<typeof get>;

const defaultModelOf = (models: ModelsState | undefined, provider = models?.models[0]?.provider) =>
  models?.providers.find(({ id }) => id === provider)?.defaultModel;

/** The model that the next message goes to: the person's choice, else the agent's, else the first provider's. */
export function modelIdOf({ settings, extensions, models }: State): ModelId | undefined {
  const agents = extensions?.agents.find(({ id }) => id === settings.agent)?.model;
  const named = models?.models.find(({ id, provider }) => id === agents || id === `${provider}/${agents}`);
  return settings.model ?? named?.id ?? agents ?? defaultModelOf(models);
}

export const modelOf = (state: State) => state.models?.models.find(({ id }) => id === modelIdOf(state));

/** Until a reloaded tab knows the chat's settings, sending its own would lift the chat's fence. So this waits. */
export function configure(change: Partial<ChatSettings>): void {
  followDrawer()
    .then(() => {
      const settings = { ...get().settings, ...change };
      set({ settings, refusal: undefined });
      rememberSettings(settings);
      return transport.request("drawer.configure", { chat: get().chat, settings });
    })
    .catch(showFailure);
}

/** Makes a provider that has just been connected the one in use, unless one of its models already is. */
export async function switchToProvider(provider: string): Promise<void> {
  await refreshModels();
  const { models, settings } = get();
  if (settings.model !== null && modelOf(get())?.provider === provider) return;
  const model = defaultModelOf(models, provider);
  if (model) configure({ model });
}

/** After its connection is edited, the model in use stays so, even at a new address, unless it is no longer listed. */
export async function keepModel(model: ModelId, provider: string): Promise<void> {
  await refreshModels();
  if (!get().models?.models.some(({ id }) => id === model)) await switchToProvider(provider);
  else if (modelIdOf(get()) !== model) configure({ model });
}

/** An agent that names a model has it for as long as that agent is picked. */
export function pickAgent(agent: string | null): void {
  const { extensions, settings } = get();
  const own = settings.model ?? settings.modelBefore;
  const hasModel = extensions?.agents.find(({ id }) => id === agent)?.model !== undefined;
  configure(
    hasModel ? { agent, model: null, modelBefore: own } : { agent, model: own ?? null, modelBefore: undefined },
  );
}

/** While the chat is fenced its chips are the fence, so the last one cannot go. */
export function setChips(wanted: Chip[]): void {
  const chips = distinct(wanted);
  const isFenced = get().settings.fence !== null;
  if (isFenced && chips.length === 0) return;
  set({ chips, refusal: undefined });
  if (isFenced) configure({ fence: chips });
}

/** What an agent queued must not reach a model as if the person had sent it (P8). */
export const queueChips = (items: QueueItem[]): Chip[] =>
  items
    .filter(({ failure, byPerson }) => byPerson && !failure)
    .map(({ pointer, label, id, note }) => ({ pointer, label, queued: { id, note } }));

export const addChips = (chips: Chip[]): void => setChips([...get().chips, ...chips]);

/** Tells whether the daemon took it. A command is a message that starts with `/name`. */
export async function sendMessage(text: string, chips: Chip[] = []): Promise<boolean> {
  // A message carries the settings too, so it waits as `configure` does.
  await followDrawer();
  const state = get();
  // It would wait out of sight, be lost with the tab, and then carry settings that may be out of date.
  if (transport.status() !== "online") {
    set({ refusal: "The daemon is not answering, so nothing was sent. Send again once it is back." });
    return false;
  }
  const pane = usePointing.getState().activePane;
  // Pinned, so that the chat stays with the model that was shown when more providers are connected.
  const model = state.settings.model ?? (state.settings.agent === null ? modelIdOf(state) : undefined) ?? null;
  set({ refusal: undefined, section: undefined });
  try {
    await requestOnce("drawer.send", {
      chat: state.chat,
      text,
      chips,
      settings: { ...state.settings, model },
      page: pane?.path ?? null,
      selection: pane?.selection ?? null,
    });
    return true;
  } catch (error) {
    showRefusal(state.chat, error);
    return false;
  }
}

function showRefusal(chat: string, error: unknown): void {
  if (chat === get().chat) set({ refusal: toFailure(error).message });
  else showFailure(error);
}

export function sendAgain(ids: number[]): void {
  const { chat } = get();
  set({ refusal: undefined });
  requestOnce("drawer.retry", { chat, ids }).catch((error) => showRefusal(chat, error));
}

/** `/api is the route` is a sentence. A name alone counts, so that a mistyped one is refused. */
function isCommand(text: string): boolean {
  const [, name, rest] = /^\/([\w:-]+)(\s|$)/.exec(text) ?? [];
  const known = ["compact", ...(get().extensions?.commands.map((command) => command.name) ?? [])];
  return name !== undefined && (!rest || known.includes(name));
}

/** A draft that is refused comes back, with its chips. */
export async function sendDraft(): Promise<void> {
  await followDrawer();
  const { chat, draft, chips, settings } = get();
  const text = draft.trim();
  if (text === "") return;
  set({ draft: "" });
  if (text === "/new") return openChat();
  const keepsChips = settings.fence !== null || isCommand(text);
  if (!keepsChips) set({ chips: [] });
  if (!(await sendMessage(text, chips))) takeBack({ chat, text: draft, chips: keepsChips ? [] : chips });
}

export function stop(): void {
  tell("drawer.stop", { chat: get().chat });
}

export const extensionCommands = (extensions: ExtensionsState | undefined, agent: string | null) =>
  extensions?.commands.filter((command) => command.agent === undefined || command.agent === agent) ?? [];

export const COMPOSER_ID = "drawer-composer";

export const focusComposer = (): void => document.getElementById(COMPOSER_ID)?.focus();

export function answer(id: number, given: Answer): void {
  tell("drawer.answer", { chat: get().chat, id, answer: given });
}
