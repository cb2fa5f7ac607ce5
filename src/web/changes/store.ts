import { create } from "zustand";
import { diffText } from "../../model/change/diff.ts";
import { mapOffset } from "../../model/change/map.ts";
import { type DocumentPath, isAtOrUnder } from "../../model/document.ts";
import { type Failure, toFailure } from "../../model/errors.ts";
import { countLineBreaks } from "../../model/text.ts";
import type { Base, ChangedFile, ChangeList } from "../../model/wire/changes.ts";
import { stopAll, transport, whenOnline } from "../connection/transport.ts";
import type { Shape } from "./blocks.ts";
import type { Selection } from "./selection.ts";

/** A line of today's text; 0 stands for the file's header. */
export interface Spot {
  path: DocumentPath;
  line: number;
}

export interface ChangesState extends Partial<ChangeList> {
  base: Base;
  failure?: Failure;
  isSplit: boolean;
  shapes: ReadonlyMap<DocumentPath, Shape>;
  /** The keyboard acts on the first hunk at or after it. */
  cursor?: Spot & { hunk?: string };
  selection?: Selection;
}

const SPLIT_KEY = "onlythis.changes.split";
/** An answer about more paths than this is no cheaper than one about all. */
const MOST_PATHS = 200;

/** It outlives the view, so that coming back from a file finds the same base and place. */
export const useChanges = create<ChangesState>(() => ({
  base: { kind: "unseen" },
  isSplit: localStorage.getItem(SPLIT_KEY) === "yes",
  shapes: new Map(),
}));

export const byPath = new Intl.Collator("en", { numeric: true }).compare;

export function chooseBase(base: Base): void {
  const fresh = { files: undefined, failure: undefined, shapes: new Map(), cursor: undefined, selection: undefined };
  useChanges.setState({ base, ...fresh });
}

export function chooseSplit(isSplit: boolean): void {
  localStorage.setItem(SPLIT_KEY, isSplit ? "yes" : "no");
  useChanges.setState({ isSplit });
}

export function reshape(path: DocumentPath, shape: Shape): void {
  useChanges.setState(({ shapes }) => ({ shapes: new Map(shapes).set(path, { ...shapes.get(path), ...shape }) }));
}

/** Where the lines of one state of a file are in a later one. */
export function lineFollower(earlier?: ChangedFile, later?: ChangedFile): (line: number) => number {
  const [a, b] = [earlier?.content?.after, later?.content?.after];
  if (a === undefined || b === undefined || a === b) return (line) => line;
  const change = diffText(a, b);
  return (line) => {
    if (line === 0) return 0;
    // By its first character, so that lines which are put just above it stay above it.
    const start = a.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    const own = change.flatMap(({ at, remove, insert }) => (at === start && remove === "" ? insert.length : []));
    return 1 + countLineBreaks(b, 0, mapOffset(start, change) + (own[0] ?? 0));
  };
}

/** `asked` is undefined for an answer about all files. */
function take(state: ChangesState, list: ChangeList, asked?: DocumentPath[]): Partial<ChangesState> {
  const earlier = new Map(state.files?.map((file) => [file.path, file]));
  const shapes = new Map(state.shapes);
  let { cursor } = state;
  const fresh = list.files.map((file) => {
    const old = earlier.get(file.path);
    if (old?.id === file.id) {
      const content = old.content ?? file.content;
      const marksOf = (each: ChangedFile) => JSON.stringify({ ...each, content: undefined });
      return content === old.content && marksOf(old) === marksOf(file) ? old : { ...file, content };
    }
    const shape = shapes.get(file.path);
    if (shape?.shown || cursor?.path === file.path) {
      const follow = lineFollower(old, file);
      shapes.set(file.path, { ...shape, shown: shape?.shown?.map((span) => ({ ...span, from: follow(span.from) })) });
      if (cursor?.path === file.path) cursor = { ...cursor, line: follow(cursor.line) };
    }
    return file;
  });
  const answered = new Set(fresh.flatMap(({ path, from }) => [path, from]));
  const stays = ({ path }: ChangedFile) =>
    asked && !answered.has(path) && !asked.some((each) => isAtOrUnder(path, each));
  const files = [...(state.files?.filter(stays) ?? []), ...fresh].sort((a, b) => byPath(a.path, b.path));
  const { through, leftOut } = list;
  const isSame = files.length === state.files?.length && files.every((file, place) => file === state.files?.[place]);
  return { ...(!isSame && { files, shapes, cursor }), through, ...(!asked && { leftOut }), failure: undefined };
}

let wanted: Set<DocumentPath> | "all" | undefined;
let asking: Promise<void> | undefined;

async function askWhileWanted(): Promise<void> {
  for (let next = wanted; next; next = wanted) {
    wanted = undefined;
    const { base, files, leftOut } = useChanges.getState();
    const own = next === "all" || !files ? undefined : [...next];
    // A rename is one entry, so news of either end is news of both.
    const ends = (files ?? []).flatMap(({ path, from }) =>
      from !== undefined && own?.some((each) => isAtOrUnder(path, each) || isAtOrUnder(from, each)) ? [path, from] : [],
    );
    const hasRoom = leftOut && files && files.length < MOST_PATHS;
    const paths = own && own.length <= MOST_PATHS && !hasRoom ? [...own, ...ends] : undefined;
    const update = await transport.request("changes.list", { base, paths }).then(
      (list) => take(useChanges.getState(), list, paths),
      (error) => ({ failure: toFailure(error), files: undefined }),
    );
    if (useChanges.getState().base === base) useChanges.setState(update);
  }
  asking = undefined;
}

/** Asks again for these files, with their content, or for all. One question is under way at a time. */
export function refresh(paths?: DocumentPath[]): Promise<void> {
  wanted = !paths || wanted === "all" ? "all" : new Set([...(wanted ?? []), ...paths]);
  asking ??= askWhileWanted();
  return asking;
}

/** Keeps the list true to the disk, until it is stopped. */
export function followChanges(): () => void {
  const refreshAll = () => void refresh();
  // Git tracks hidden files too, which nothing watches.
  const onFocus = () => useChanges.getState().base.kind === "git" && refreshAll();
  window.addEventListener("focus", onFocus);
  return stopAll(
    whenOnline(refreshAll),
    transport.on("changes.changed", ({ paths }) => void refresh(paths)),
    useChanges.subscribe(({ base }, before) => base !== before.base && refreshAll()),
    () => window.removeEventListener("focus", onFocus),
  );
}
