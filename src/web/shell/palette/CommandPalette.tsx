import { lazy, Suspense, useState } from "react";
import { useProject } from "../../connection/project.ts";
import { showRight } from "../../layout/sides.ts";
import { type Command, runCommand, useCommandList } from "../../ui/commands.ts";
import { Shortcut } from "../../ui/Tooltip.tsx";
import { Picker, PickerItem } from "./Picker.tsx";

const ExtensionCommands = lazy(() => import("../../drawer/ExtensionCommands.tsx"));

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
  const commands = useCommandList().filter(({ id }) => !id.startsWith("shell.commands"));
  const choose = (command: Command) => {
    onClose();
    // The focus goes back to the document first, since most commands act on it or move it on.
    setTimeout(() => setTimeout(() => runCommand(command)));
  };
  return (
    <>
      <Suspense>{hasDrawer && <ExtensionCommands openDrawer={() => showRight("drawer")} />}</Suspense>
      <Picker
        title="Commands"
        placeholder="Type a command"
        empty="No command has those words."
        shouldFilter={false}
        query={query}
        onQuery={setQuery}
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
