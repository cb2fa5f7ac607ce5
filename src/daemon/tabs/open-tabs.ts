// Apart from a tab's requests and their schemas, which a daemon with no tab never loads.
import type { DocumentPath } from "../../model/document.ts";
import type { EventMessage } from "../../model/wire/index.ts";
import type { EventBus } from "../../workspace/events.ts";
import type { Workspace } from "../../workspace/workspace.ts";

interface OpenTab {
  id: string;
  isInBrowser: boolean;
  hears(message: EventMessage): boolean;
  onEvent(json: string, message: EventMessage): void;
}

export const openTabs = new Set<OpenTab>();
let listening = false;

function broadcast(message: EventMessage, toTab?: string): void {
  let json: string | undefined;
  for (const tab of openTabs) {
    if ((toTab ?? tab.id) !== tab.id || !tab.hears(message)) continue;
    json ??= JSON.stringify(message);
    tab.onEvent(json, message);
  }
}

export function addOpenTab(tab: OpenTab, events: EventBus): void {
  openTabs.add(tab);
  if (!listening) events.onAny(broadcast);
  listening = true;
}

/** Shows a document in the browser tab that was last used. False when none is open. */
export function showInTab({ attention, events }: Pick<Workspace, "attention" | "events">, path: DocumentPath): boolean {
  const tabs = [...openTabs].filter(({ isInBrowser }) => isInBrowser);
  const tab = tabs.find(({ id }) => id === attention.lastUsed()?.tab) ?? tabs.at(-1);
  if (tab) events.emit("reference.open", { pointer: { kind: "whole", path } }, tab.id);
  return tab !== undefined;
}
