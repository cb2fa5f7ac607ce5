import { useEffect, useState } from "react";
import { folderOf } from "../../../model/document.ts";
import type { TreeEntry } from "../../../model/wire/files.ts";
import { transport } from "../../connection/transport.ts";
import { showFailure } from "../../ui/toast.ts";
import { addChips, slashCommands } from "../actions.ts";
import { refreshExtensions, useDrawer } from "../store.ts";
import { documentChip } from "./offers.ts";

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
    return slashCommands(extensions, agent)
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
