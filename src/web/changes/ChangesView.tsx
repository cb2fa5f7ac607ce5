import { Check, CheckCheck, ChevronDown, CircleAlert, Columns2, Rows2, Undo2, X } from "lucide-react";
import { useEffect, useRef, useState } from "preact/compat";
import type { Base, ChangedFile } from "../../model/wire/changes.ts";
import { Waiting } from "../connection/on-demand.tsx";
import { useAnswer } from "../connection/transport.ts";
import { lookOf } from "../kinds.ts";
import { useCorner } from "../layout/corner.ts";
import type { ViewProps } from "../navigation.ts";
import { usePointerCommands } from "../pointing/actions.ts";
import { PointerActions } from "../pointing/PointerActions.tsx";
import { Button, IconButton, keepFocus } from "../ui/Button.tsx";
import { useCommands } from "../ui/commands.ts";
import { ConfirmDialog } from "../ui/Dialog.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { isKeyboardInUse } from "../ui/focus.ts";
import { Menu } from "../ui/Menu.tsx";
import { showFailure } from "../ui/toast.ts";
import { count } from "../ui/wording.ts";
import { finishReview, moveCursorTo, selectedPointers, stopAtCursor, undo } from "./actions.ts";
import { gitOffers, isSameBase, type Offer, offersOf } from "./bases.ts";
import { ChangeList } from "./ChangeList.tsx";
import type { Screen } from "./commands.ts";
import { shortPath, Tally } from "./FileHeader.tsx";
import { KEYS } from "./keys.ts";
import { forgetPlace } from "./place.ts";
import { hunkSelection, selectedRows } from "./selection.ts";
import { chooseBase, chooseSplit, followChanges, useChanges } from "./store.ts";
import "../markdown/markdown.css";
import "./changes.css";

const MOST_OFFERED = 8;

const NOTHING: Record<Base["kind"], [title: string, advice: string]> = {
  unseen: ["You have seen every change", "What agents and other programs change next shows here as it happens."],
  turn: ["Nothing is left of this turn", "Its changes have been undone or replaced."],
  conversation: ["Nothing is left of this conversation", "Its changes have been undone or replaced."],
  review: ["Nothing has changed since the last review", "What changes next shows here as it happens."],
  round: ["Nothing has changed since the last round", "What changes next shows here as it happens."],
  git: ["The files are as in git's HEAD", "What changes next shows here as it happens."],
};

const clearSelection = () => useChanges.setState({ selection: undefined });

export default function ChangesView({ active }: ViewProps) {
  useCorner();
  const base = useChanges((state) => state.base);
  const files = useChanges((state) => state.files);
  const failure = useChanges((state) => state.failure);
  const isSplit = useChanges((state) => state.isSplit);
  const leftOut = useChanges((state) => state.leftOut);
  const [undoing, setUndoing] = useState<ChangedFile[]>();
  const view = useRef<HTMLDivElement>(null);
  const screen = useRef<Screen>(null);
  useEffect(followChanges, []);
  const bases = useAnswer("changes.bases", {}, ["changes.changed", "project.changed"]).value;

  const focusList = () => view.current?.querySelector<HTMLElement>(".changes-list")?.focus({ preventScroll: true });
  const hasFiles = files !== undefined && files.length > 0;
  // biome-ignore lint/correctness/useExhaustiveDependencies: when the list appears, and not when the pane is clicked
  useEffect(() => {
    if (active && hasFiles && !isKeyboardInUse()) focusList();
  }, [hasFiles]);

  const choose = (offer: Offer) => {
    chooseBase(offer.base);
    queueMicrotask(forgetPlace);
  };
  const offers = offersOf(bases, base);
  const offered = offers.map((group) => group.slice(0, MOST_OFFERED));
  const chosen = offers.flat().find((offer) => isSameBase(offer.base, base));
  const undoable = files?.filter(({ reason }) => !reason) ?? [];
  const finish = () => finishReview().catch(showFailure);
  const split = {
    title: isSplit ? "Show changes in one column" : "Show changes side by side",
    run: () => chooseSplit(!isSplit),
  };
  const layout = isSplit ? "One column" : "Side by side";
  const addNote = () => {
    const state = useChanges.getState();
    const stop = stopAtCursor(state);
    useChanges.setState({ selection: state.selection ?? (stop?.hunk && hunkSelection(stop.file, stop.hunk)) });
    queueMicrotask(() => view.current?.querySelector<HTMLElement>("[aria-label='Add a note']")?.click());
  };
  usePointerCommands(selectedPointers, active);
  useCommands(
    [
      { id: "changes.split", shortcut: KEYS.split, ...split },
      { id: "changes.note", title: "Add these lines to the chat, with a note", shortcut: KEYS.note, run: addNote },
      { id: "changes.finish", title: "Keep all that is listed", shortcut: KEYS.finish, run: finish },
      {
        id: "changes.undoAll",
        title: "Undo all that is listed",
        run: () => undoable.length > 0 && setUndoing(undoable),
      },
      ...offered.flat().map((offer) => ({
        id: `changes.base.${JSON.stringify(offer.base)}`,
        title: `Compare: ${offer.label}`,
        run: () => choose(offer),
      })),
    ],
    active,
  );

  const [git] = bases && base.kind !== "git" ? gitOffers(bases) : [];
  const goToFile = (file: ChangedFile) => {
    moveCursorTo({ file });
    screen.current?.reveal({ file });
    focusList();
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Escape, from wherever the focus is in the view
    <div
      ref={view}
      className="@container flex h-full flex-col"
      onKeyDown={({ key }) => key === "Escape" && clearSelection()}
    >
      <div className="flex h-10 shrink-0 items-center gap-1 px-1.5">
        <Menu
          items={offered
            .filter((group) => group.length > 0)
            .flatMap((group) => [
              "separator" as const,
              ...group.map((offer) => ({
                label: offer.label,
                icon: offer === chosen ? Check : offer.icon,
                run: () => choose(offer),
              })),
            ])}
        >
          <Button
            icon={chosen?.icon}
            aria-label={`Base: ${chosen?.label ?? base.kind}`}
            className="min-w-0 max-w-80 shrink!"
          >
            <span className="truncate">{chosen?.label ?? `An earlier ${base.kind}`}</span>
            <ChevronDown size={13} className="text-faint" />
          </Button>
        </Menu>
        {hasFiles && (
          <Menu
            items={() =>
              files.map((file) => ({
                label: shortPath(file.path),
                icon: file.isSeen ? Check : lookOf(file.path).icon,
                run: () => goToFile(file),
              }))
            }
          >
            <Button variant="ghost">
              {count(files.length, "file")}
              <span className="@max-xl:hidden">
                <Tally files={files} />
              </span>
            </Button>
          </Menu>
        )}
        <span className="flex-1" />
        {hasFiles && (
          <>
            <Button
              variant="ghost"
              icon={isSplit ? Rows2 : Columns2}
              hint={split.title}
              shortcut={KEYS.split}
              aria-label={layout}
              onMouseDown={keepFocus}
              onClick={split.run}
            >
              <span className="@max-3xl:hidden">{layout}</span>
            </Button>
            <Button
              variant="ghost"
              icon={Undo2}
              hint="Undo all that is listed"
              aria-label="Undo all"
              disabled={undoable.length === 0}
              onClick={() => setUndoing(undoable)}
            >
              <span className="@max-lg:hidden">Undo all</span>
            </Button>
          </>
        )}
        <Button
          icon={CheckCheck}
          hint="Keep all that is listed, and make this the last review"
          shortcut={KEYS.finish}
          aria-label="Keep all"
          disabled={!files}
          onClick={finish}
        >
          <span className="@max-md:hidden">Keep all</span>
        </Button>
      </div>
      {!files && !failure && <Waiting />}
      {failure && (
        <EmptyState icon={CircleAlert} title="The changes could not be listed">
          {failure.message}
        </EmptyState>
      )}
      {files?.length === 0 && (
        <EmptyState
          icon={CheckCheck}
          title={NOTHING[base.kind][0]}
          actions={
            git && (
              <Button icon={git.icon} onClick={() => choose(git)}>
                Compare with g{git.label.slice(1)}
              </Button>
            )
          }
        >
          {NOTHING[base.kind][1]}
        </EmptyState>
      )}
      {hasFiles && <ChangeList ref={screen} files={files} active={active} />}
      {hasFiles && !!leftOut && (
        <p className="border-t px-3 py-1.5 text-faint text-xs">
          Up to {count(leftOut, "more file")} changed. They are listed once these have been kept or undone.
        </p>
      )}
      <SelectionBar onDone={focusList} />
      {undoing && (
        <ConfirmDialog
          label="Undo all"
          question={`Undo the changes to ${count(undoing.length, "file")}?`}
          consequence={[
            base.kind === "git" || base.kind === "review" || (base.kind === "round" && !base.conversation)
              ? "Your own edits among them go too."
              : "Everyone else's work stays.",
            undoing.length < (files?.length ?? 0) && "Files that cannot be undone stay as they are.",
            "History can redo it.",
          ]
            .filter(Boolean)
            .join(" ")}
          onConfirm={() => undo(undoing.map((file) => ({ file })))}
          onClose={() => setUndoing(undefined)}
        />
      )}
    </div>
  );
}

/** It stays in one place, so that neither scrolling nor a change on disk takes a note away half written. */
function SelectionBar({ onDone }: { onDone(): void }) {
  const selection = useChanges((state) => state.selection);
  if (!selection) return null;
  const finish = () => {
    clearSelection();
    onDone();
  };
  return (
    <div
      role="toolbar"
      aria-label="Picked lines"
      className="floating absolute bottom-4 left-1/2 z-20 flex -translate-x-1/2 items-center gap-0.5 p-1"
    >
      <span className="whitespace-nowrap px-2 @max-md:hidden text-faint text-xs">
        {count(selectedRows(selection).length, "line")}
      </span>
      <PointerActions pointers={selectedPointers} onDone={finish} />
      <IconButton side="top" label="Pick nothing" shortcut="Escape" icon={X} onClick={clearSelection} />
    </div>
  );
}
