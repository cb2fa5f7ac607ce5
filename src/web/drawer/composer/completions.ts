import { useEffect, useState } from "preact/compat";
import { fileName, folderOf } from "../../../model/document.ts";
import { documentName } from "../../../model/kinds.ts";
import { describeLines, type Pointer } from "../../../model/pointer.ts";
import { describeRegion } from "../../../model/region.ts";
import type { Chip } from "../../../model/wire/drawer.ts";
import type { TreeEntry } from "../../../model/wire/files.ts";
import { transport } from "../../connection/transport.ts";
import { usePointing } from "../../pointing/store.ts";
import { showFailure } from "../../ui/toast.ts";
import { addChips, extensionCommands, queueChips } from "../actions.ts";
import { refreshExtensions, useDrawer } from "../store.ts";

const documentChip = (path: string): Chip => ({ pointer: { kind: "whole", path }, label: fileName(path) });

function selectionChip(pointer: Pointer): Chip {
  const name = documentName(pointer.path);
  switch (pointer.kind) {
    case "whole":
      return documentChip(pointer.path);
    case "section":
      return { pointer, label: `${name}: ${pointer.heading.at(-1)}` };
    case "passage":
      return { pointer, label: `${name}: ${describeLines(pointer).toLowerCase()}` };
    case "region":
      return { pointer, label: `${name}: ${describeRegion(pointer).toLowerCase()}` };
    case "removed":
      return { pointer, label: `${name}: removed lines` };
    case "cards":
      return { pointer, label: `${name}: ${pointer.ids.length} selected` };
  }
}

/** What could be attached now. None of it is sent until the person picks it (P7). */
export function useOffers(): Record<"page" | "selection" | "queue", Chip[]> {
  const pane = usePointing((state) => state.activePane);
  const items = usePointing((state) => state.queue.items);
  return {
    page: pane ? [documentChip(pane.path)] : [],
    selection: pane?.selection ? [selectionChip(pane.selection)] : [],
    queue: queueChips(items),
  };
}

export interface Completion {
  key: string;
  label: string;
  detail: string;
  badge?: string;
  /** Replaces the draft up to the caret. */
  head: string;
  /** Enter sends the result at once. */
  isCommand?: boolean;
  onPick?(): void;
}

const BUILT_IN: { name: string; description: string; source?: string }[] = [
  { name: "compact", description: "Summarise earlier messages to make room" },
  { name: "new", description: "Start a new chat" },
];

/** Commands after a leading `/`, and documents after an `@`. `typed` is the draft up to the caret. */
export function useCompletions(typed: string): Completion[] {
  const extensions = useDrawer((state) => state.extensions);
  const agent = useDrawer((state) => state.settings.agent);
  const [documents, setDocuments] = useState<TreeEntry[]>([]);
  const command = /^\/([\w:-]*)$/.exec(typed)?.[1];
  const mention = /(?:^|\s)@([^\s@]*)$/.exec(typed.slice(-200))?.[1];
  const isCommand = command !== undefined;

  useEffect(() => {
    if (isCommand) void refreshExtensions();
  }, [isCommand]);

  useEffect(() => {
    if (mention === undefined) return setDocuments([]);
    let isCurrent = true;
    transport
      .request("tree.find", { query: mention, limit: 8, documentsOnly: true })
      .then((found) => isCurrent && setDocuments(found), showFailure);
    return () => {
      isCurrent = false;
    };
  }, [mention]);

  if (command !== undefined) {
    return [...extensionCommands(extensions, agent), ...BUILT_IN]
      .filter(({ name }) => name.toLowerCase().startsWith(command.toLowerCase()))
      .sort((a, b) => Number(b.name === command) - Number(a.name === command))
      .map(({ name, description, source }) => ({
        key: name,
        label: `/${name}`,
        detail: description,
        badge: source && "Extension",
        head: `/${name} `,
        isCommand: true,
      }));
  }
  if (mention === undefined) return [];
  return documents.map(({ path, name }) => ({
    key: path,
    label: name,
    detail: folderOf(path),
    head: `${typed.slice(0, typed.length - mention.length)}${name} `,
    onPick: () => addChips([documentChip(path)]),
  }));
}
