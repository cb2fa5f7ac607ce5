import { CornerDownRight, Link } from "lucide-react";
import { Suspense, useRef, useState } from "preact/compat";
import { type DocumentPath, folderOf, typedPath } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import { hasLink } from "../../model/link.ts";
import { onDemand } from "../connection/on-demand.tsx";
import { shortPath, useProject } from "../connection/project.ts";
import { readDocument, useAnswer } from "../connection/transport.ts";
import { lookOf } from "../kinds.ts";
import { focusDocument } from "../layout/caret.ts";
import { showRight } from "../layout/sides.ts";
import { activePath, useLayout } from "../layout/store.ts";
import { openDocument, openLink } from "../navigation.ts";
import { Shortcut } from "../ui/Button.tsx";
import { type Command, runCommand, useCommandList } from "../ui/commands.ts";
import { type Choice, ChoicePicker, Picker, PickerItem } from "../ui/Picker.tsx";
import { showFailure, toast } from "../ui/toast.ts";

function open(path: DocumentPath, beside: boolean): void {
  openDocument(path, { beside });
  focusDocument();
}

/** Hidden and ignored files are in no list, but the person may open them by name (A2). */
async function openByName(name: string, beside: boolean): Promise<void> {
  const { kind, path } = await readDocument(name);
  if (kind === "missing") toast(`There is no file at ${path}.`, { isFailure: true });
  else open(path, beside);
}

function choicesFor(query: string, found: DocumentPath[]): Choice[] {
  if (hasLink(query)) return [{ icon: Link, title: "Go to this link", detail: "", choose: () => openLink(query) }];
  const { roots } = useProject.getState();
  const tabs = useLayout.getState().panes.flatMap((pane) => pane.tabs);
  const paths = query ? found : [...new Set([...tabs, ...found])].filter((path) => path !== activePath());
  const choices = paths.map<Choice>((path) => ({
    icon: lookOf(path).icon,
    title: documentName(path),
    detail: shortPath(folderOf(path), roots),
    choose: (beside) => open(path, beside),
  }));
  if (!/[./]/.test(query) || found.includes(query)) return choices;
  const byName: Choice = {
    icon: CornerDownRight,
    title: `Open “${query}”`,
    detail: "by its exact path, even if it is hidden or ignored",
    choose: (beside) => openByName(query, beside).catch(showFailure),
  };
  return [...choices, byName];
}

export function QuickOpen({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const query = hasLink(typed) ? typed.trim() : typedPath(typed);
  const { value = [], failure, isCurrent } = useAnswer("tree.find", { query, limit: 50 }, ["tree.changed"]);
  const found = value.map(({ path }) => path);
  const choices = choicesFor(query, found).map<Choice>((choice) => ({
    ...choice,
    choose(beside) {
      onClose();
      choice.choose(beside);
    },
  }));

  return (
    <ChoicePicker
      title="Open a document"
      placeholder="Type a name, or paste a link"
      empty={failure?.message ?? (isCurrent && (query ? "No file has such a name." : "There is nothing else to open."))}
      choices={choices}
      isCurrent={isCurrent}
      query={typed}
      onQuery={setTyped}
      onClose={onClose}
      foot={
        <>
          <span>
            <Shortcut keys="Enter" /> opens
          </span>
          <span>
            <Shortcut keys="Mod+Enter" /> opens in the other pane
          </span>
        </>
      }
    />
  );
}

const ExtensionCommands = onDemand(() => import("../drawer/ExtensionCommands.tsx"));

/** Titles that hold every word typed, first those that start with the query, or else the pointing actions. */
function matching(commands: Command[], query: string): Command[] {
  const wanted = query.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const leads = ({ id, title }: Command) =>
    Number(wanted ? title.toLowerCase().startsWith(wanted) : id.startsWith("pointer."));
  return commands
    .filter(({ title, badge = "" }) => words.every((word) => `${title} ${badge}`.toLowerCase().includes(word)))
    .sort((a, b) => leads(b) - leads(a));
}

export function CommandPalette({ onClose }: { onClose(): void }) {
  const [query, setQuery] = useState("");
  const hasDrawer = useProject((project) => project.drawer);
  const commands = useCommandList().filter(({ id }) => id !== "shell.commands");
  const chosen = useRef<Command>(undefined);
  const choose = (command: Command) => {
    chosen.current = command;
    onClose();
  };
  return (
    <>
      <Suspense fallback={null}>{hasDrawer && <ExtensionCommands openDrawer={() => showRight("drawer")} />}</Suspense>
      <Picker
        title="Commands"
        placeholder="Type a command"
        empty="No command has those words."
        query={query}
        onQuery={setQuery}
        // The focus goes back to the document first, since most commands act on it or move it on.
        onGone={() => chosen.current && runCommand(chosen.current)}
        onClose={onClose}
      >
        {matching(commands, query).map((command) => (
          <PickerItem key={command.id} value={command.id} onSelect={() => choose(command)}>
            <span className="truncate">{command.title}</span>
            {command.badge && <span className="rounded border px-1 text-faint text-xs">{command.badge}</span>}
            <span className="flex-1" />
            {command.shortcut && <Shortcut keys={command.shortcut} />}
          </PickerItem>
        ))}
      </Picker>
    </>
  );
}
