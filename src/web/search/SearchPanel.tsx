import { FolderSearch, Search, SearchX } from "lucide-react";
import { useEffect, useId, useMemo, useState } from "preact/compat";
import { create } from "zustand";
import { typedPath } from "../../model/document.ts";
import { type Failure, toFailure } from "../../model/errors.ts";
import type { Params } from "../../model/wire/index.ts";
import type { SearchAnswer } from "../../model/wire/search.ts";
import { stopAll, transport, useAnswer, whenOnline } from "../connection/transport.ts";
import { openPointer } from "../navigation.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { FailureText, Input } from "../ui/form.tsx";
import { printNumber } from "../ui/wording.ts";
import { HitRow } from "./HitRow.tsx";

const TYPING_PAUSE_MS = 80;
/** While the index is being built, results are asked for again this often. */
const REFRESH_MS = 1500;

type Question = Params<"search.query">;

interface Results extends SearchAnswer {
  /** Results stay on screen until the next have come, so this may be an earlier question. */
  question: Question;
  failure?: Failure;
}

async function ask(question: Question): Promise<Results> {
  try {
    return { question, ...(await transport.request("search.query", question)) };
  } catch (error) {
    return { question, hits: [], notes: [], failure: toFailure(error) };
  }
}

/** Asks after a pause in typing, and again whenever the index changes. */
function useResults(question: Question | undefined): Results | undefined {
  const [results, setResults] = useState<Results>();
  useEffect(() => {
    if (!question) return setResults(undefined);
    let latest = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refreshIn = (delay: number) => {
      clearTimeout(timer);
      timer = setTimeout(async () => {
        timer = undefined;
        const mine = ++latest;
        const answer = await ask(question);
        if (mine === latest) setResults(answer);
      }, delay);
    };
    return stopAll(
      whenOnline(() => refreshIn(TYPING_PAUSE_MS)),
      transport.on("search.changed", () => refreshIn(TYPING_PAUSE_MS)),
      transport.on("search.progress", () => timer ?? refreshIn(REFRESH_MS)),
      () => {
        latest++;
        clearTimeout(timer);
      },
    );
  }, [question]);
  return results;
}

const FIRST_RESULTS = 25;
const MOST_RESULTS = 100;

/** Outside the panel, so that a search is still there after a look at the files. `path` is undefined while hidden. */
const useSearch = create<{ query: string; path?: string; limit: number }>(() => ({ query: "", limit: FIRST_RESULTS }));

function IndexProgress() {
  const progress = useAnswer("search.progress", {}, ["search.progress"]).value;
  if (!progress || progress.done === progress.total) return null;
  return (
    <label className="flex flex-col gap-1 text-faint text-xs">
      Indexing {printNumber(progress.done)} of {printNumber(progress.total)} documents
      <progress
        value={progress.done}
        max={progress.total}
        className="h-0.5 w-full appearance-none [&::-moz-progress-bar]:bg-selected [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-selected"
      />
    </label>
  );
}

export default function SearchPanel() {
  const { query, path, limit } = useSearch();
  const [chosen, setChosen] = useState(0);
  const listId = useId();
  const question = useMemo(
    () => (query.trim() ? { query, path: typedPath(path ?? "") || undefined, limit, typing: true } : undefined),
    [query, path, limit],
  );
  const answer = useResults(question);
  const hits = answer?.hits ?? [];
  const active = Math.min(chosen, hits.length - 1);
  const activeId = active < 0 ? undefined : `${listId}-${active}`;

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  const edit = (change: { query?: string; path?: string }) => {
    useSearch.setState({ ...change, limit: FIRST_RESULTS });
    setChosen(0);
  };

  const onKeyDown = async (event: KeyboardEvent) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      setChosen(Math.max(0, active + (event.key === "ArrowDown" ? 1 : -1)));
    } else if (event.key === "Escape" && query) {
      event.stopPropagation();
      edit({ query: "" });
    } else if (event.key === "Enter" && question) {
      event.preventDefault();
      // What is on screen may still answer an earlier keystroke. A failure is shown when the list catches up.
      const hit = answer?.question === question ? hits[active] : (await ask(question)).hits[0];
      if (hit) openPointer(hit.pointer, { beside: event.ctrlKey || event.metaKey });
    }
  };

  return (
    <search className="flex h-full min-h-0 flex-col">
      <div className="flex flex-col gap-1.5 p-2">
        <div className="flex gap-1">
          <Input
            role="combobox"
            aria-label="Search"
            aria-controls={listId}
            aria-expanded={hits.length > 0}
            aria-activedescendant={activeId}
            placeholder="Search pages, boards and code"
            className="flex-1"
            value={query}
            onChange={({ currentTarget }) => edit({ query: currentTarget.value })}
            onKeyDown={onKeyDown}
          />
          <IconButton
            label="Keep to one folder or file"
            icon={FolderSearch}
            pressed={path !== undefined}
            onClick={() => edit({ path: path === undefined ? "" : undefined })}
          />
        </div>
        {path !== undefined && (
          <Input
            aria-label="Folder or file"
            placeholder="Folder or file, such as docs"
            value={path}
            onChange={({ currentTarget }) => edit({ path: currentTarget.value })}
            onKeyDown={onKeyDown}
          />
        )}
        <IndexProgress />
        <FailureText failure={answer?.failure} />
        <div role="status" className="wrap-anywhere flex flex-col gap-1 text-faint text-xs empty:hidden">
          {answer?.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </div>
      </div>
      {!question && (
        <EmptyState icon={Search} title="Find a passage or card">
          Type words, a question or an "exact phrase".
        </EmptyState>
      )}
      {answer && !answer.failure && hits.length === 0 && (
        <EmptyState icon={SearchX} title="Nothing found">
          {path ? "Try other words, or another folder." : "Try other words."}
        </EmptyState>
      )}
      <div className="min-h-0 overflow-y-auto px-1 pb-2" hidden={hits.length === 0}>
        <div id={listId} role="listbox" aria-label="Search results" aria-busy={answer?.question !== question}>
          {hits.map((hit, index) => (
            <HitRow
              key={JSON.stringify(hit.pointer)}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === active}
              tabIndex={index === active ? 0 : -1}
              hit={hit}
              onFocus={() => setChosen(index)}
            />
          ))}
        </div>
        {hits.length === FIRST_RESULTS && limit < MOST_RESULTS && (
          <Button variant="ghost" className="w-full" onClick={() => useSearch.setState({ limit: MOST_RESULTS })}>
            Show more
          </Button>
        )}
      </div>
    </search>
  );
}
