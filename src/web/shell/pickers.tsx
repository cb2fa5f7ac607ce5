import { Command as Primitive } from "cmdk";
import { CornerDownRight, Link, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, Suspense, useEffect, useRef, useState } from "react";
import { type DocumentPath, folderOf } from "../../model/document.ts";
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
import { Dialog } from "../ui/Dialog.tsx";
import { showFailure, toast } from "../ui/toast.ts";

interface PickerProps extends Omit<ComponentProps<typeof Primitive>, "title"> {
  title: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  onClose(): void;
  onGone?(): void;
  /** Shown when no item matches. */
  empty: ReactNode;
  foot?: ReactNode;
}

/** A field over a list that narrows as the person types. */
function Picker({ title, placeholder, query, onQuery, onClose, onGone, empty, foot, children, ...rest }: PickerProps) {
  return (
    <Dialog bare wide title={title} onClose={onClose} onGone={onGone}>
      <Primitive
        label={title}
        loop
        shouldFilter={false}
        vimBindings={false}
        className="flex min-h-0 flex-col"
        {...rest}
      >
        <Primitive.Input
          value={query}
          onValueChange={onQuery}
          placeholder={placeholder}
          className="h-12 shrink-0 border-b px-4 text-[15px] outline-none placeholder:text-faint"
        />
        <Primitive.Empty className="px-4 pt-6 pb-3 text-center text-faint">{empty}</Primitive.Empty>
        <Primitive.List className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5">{children}</Primitive.List>
      </Primitive>
      {foot && <div className="flex h-8 shrink-0 items-center gap-4 border-t px-4 text-faint text-xs">{foot}</div>}
    </Dialog>
  );
}

function PickerItem(props: ComponentProps<typeof Primitive.Item>) {
  return (
    <Primitive.Item
      className="flex h-8 select-none items-center gap-2 rounded-md px-2.5 aria-selected:bg-hover"
      {...props}
    />
  );
}

interface Choice {
  icon: LucideIcon;
  title: string;
  detail: string;
  open(beside: boolean): unknown;
}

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
  if (hasLink(query)) return [{ icon: Link, title: "Go to this link", detail: "", open: () => openLink(query) }];
  const { roots } = useProject.getState();
  const tabs = useLayout.getState().panes.flatMap((pane) => pane.tabs);
  const paths = query ? found : [...new Set([...tabs, ...found])].filter((path) => path !== activePath());
  const choices = paths.map<Choice>((path) => ({
    icon: lookOf(path).icon,
    title: documentName(path),
    detail: shortPath(folderOf(path), roots),
    open: (beside) => open(path, beside),
  }));
  if (!/[./]/.test(query) || found.includes(query)) return choices;
  const byName: Choice = {
    icon: CornerDownRight,
    title: `Open “${query}”`,
    detail: "by its exact path, even if it is hidden or ignored",
    open: (beside) => openByName(query, beside).catch(showFailure),
  };
  return [...choices, byName];
}

export function QuickOpen({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const { value = [], failure, isCurrent } = useAnswer("tree.find", { query, limit: 50 }, ["tree.changed"]);
  const choices = choicesFor(
    query,
    value.map(({ path }) => path),
  );
  const [place, setPlace] = useState(0);
  const choose = (choice: Choice | undefined, beside: boolean) => {
    if (!choice) return;
    onClose();
    choice.open(beside);
  };

  // Enter may come before the answer to the last letter, and must not open what matched the letters before it.
  const earlyEnter = useRef<{ beside: boolean }>(undefined);
  useEffect(() => {
    if (!isCurrent || !earlyEnter.current) return;
    choose(choices[0], earlyEnter.current.beside);
    earlyEnter.current = undefined;
  });

  return (
    <Picker
      title="Open a document"
      placeholder="Type a name, or paste a link"
      empty={failure?.message ?? (isCurrent && (query ? "No file has such a name." : "There is nothing else to open."))}
      query={typed}
      onQuery={(text) => {
        setTyped(text);
        setPlace(0);
      }}
      value={`${place}`}
      onValueChange={(chosen) => setPlace(Number(chosen) || 0)}
      onClose={onClose}
      onKeyDown={(event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        const beside = event.ctrlKey || event.metaKey;
        if (isCurrent) choose(choices[place], beside);
        else earlyEnter.current = { beside };
      }}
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
    >
      {choices.map((choice, at) => {
        const value = `${at}`;
        return (
          <PickerItem key={value} value={value} onSelect={() => choose(choice, false)}>
            <choice.icon size={14} className="text-faint" />
            <span className="max-w-full shrink-0 truncate">{choice.title}</span>
            <span className="truncate text-faint text-xs">{choice.detail}</span>
          </PickerItem>
        );
      })}
    </Picker>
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
      <Suspense>{hasDrawer && <ExtensionCommands openDrawer={() => showRight("drawer")} />}</Suspense>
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
