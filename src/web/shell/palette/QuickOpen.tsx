import { CornerDownRight, Link, type LucideIcon } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { type DocumentPath, folderOf } from "../../../model/document.ts";
import { documentName } from "../../../model/kinds.ts";
import { hasLink } from "../../../model/link.ts";
import { readDocument, useAnswer } from "../../connection/answer.ts";
import { shortPath, useProject } from "../../connection/project.ts";
import { lookOf } from "../../kinds.ts";
import { activePath, focusDocument, useLayout } from "../../layout/store.ts";
import { openDocument, openLink } from "../../navigation.ts";
import { Shortcut } from "../../ui/Tooltip.tsx";
import { showFailure, toast } from "../../ui/toast.ts";
import { Picker, PickerItem } from "./Picker.tsx";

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
      shouldFilter={false}
      query={typed}
      onQuery={(text) => {
        setTyped(text);
        setPlace(0);
      }}
      value={`${place}`}
      onValueChange={(chosen) => setPlace(Number(chosen) || 0)}
      onClose={onClose}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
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
