import { type Card, diffItem } from "../../model/board/types.ts";
import { hunkEnd } from "../../model/change/text.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import { findSubpath, subpathOf } from "../../model/page/subpath.ts";
import { lineEnd, lineStart } from "../../model/text.ts";
import { followSection, type SectionPlace } from "../anchors/follow-section.ts";
import { type Leg, Route } from "../anchors/route.ts";
import { allOf, headingAt } from "../anchors/section-identity.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background, EventBus } from "../events.ts";
import { personAct } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import { boardChangeOf } from "../log/steps.ts";
import { mapping, runInSlices } from "../slices.ts";
import type { Records } from "../state/records.ts";
import type { CardFiles } from "./card-files.ts";

interface Parts {
  background: Background;
  cardFiles: CardFiles;
  documents: Documents;
  events: EventBus;
  log: ChangeLog;
  records: Records;
  /** The documents that may link to this one. */
  linkingTo(path: DocumentPath): Promise<DocumentPath[]>;
}

/** A page in which the person is writing. */
interface Writing {
  page: number;
  /** History's last step when it began. */
  step: number;
  /** Its cards were right for this version. */
  since: Version;
  /** By subpath, the sections whose heading has no usable name at the moment. */
  unnamed: Map<string, SectionPlace>;
  /** History's last step when its cards were last all right for `since`. */
  began?: number;
  /** An earlier run of the daemon left it unfinished. */
  isResumed?: boolean;
  timer?: NodeJS.Timeout;
}

type Stored = Pick<Writing, "page" | "step" | "since" | "began"> & { unnamed: [string, SectionPlace][] };

const SCOPE = "section-cards";
const keyOf = ({ page, step }: Writing) => `${page} ${step}`;

const PAUSE_MS = 400;

/** A quick look that spares most typing a reading of the whole page. */
const mayTouchHeading = ({ before: { plain }, change }: Leg) =>
  change.some((hunk, index) => {
    const [last, previous] = [lineEnd(plain, hunkEnd(hunk)), change[index - 1]];
    if (previous && lineEnd(plain, hunkEnd(previous)) === last) return false;
    const lines = plain.slice(lineStart(plain, hunk.at), last);
    return lines.includes("#") || /^ *(=+|-+) *$/.test(plain.slice(last + 1, lineEnd(plain, last + 1)));
  });

/**
 * A card names its section in the board's file, where other programs read it too. So when the person renames a heading,
 * the cards that show it are rewritten, as links are when a file is renamed. Nobody else's edit makes us write.
 * The work is stored until it is done, so that the next start finishes what a stop or a crash cut short.
 */
export class SectionCards {
  readonly #parts: Parts;
  /** By their heads, since a page may be renamed before its cards are mended. */
  readonly #pages = new Map<number, Writing>();
  /** One at a time: a heading's second name can be given only to cards that have its first. */
  #mending = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
    const { events, log, records } = parts;
    const left = records.list<Stored>(SCOPE).map(([, stored]) => stored);
    for (const { unnamed, began = log.steps.latestId(), ...rest } of left.sort((a, b) => a.step - b.step))
      this.#mendSoon(this.#store({ ...rest, unnamed: new Map(unnamed), began, isResumed: true }));
    events.on("document.changed", ({ path, before, by }) => {
      const page = by.kind === "person" && kindOfPath(path) === "page" ? log.heads.at(path)?.id : undefined;
      if (page === undefined) return;
      const writing =
        this.#pages.get(page) ?? this.#store({ page, step: log.steps.latestId(), since: before, unnamed: new Map() });
      this.#pages.set(page, writing);
      this.#mendSoon(writing);
    });
  }

  #store(writing: Writing): Writing {
    const { background, records } = this.#parts;
    const { page, step, since, began, unnamed } = writing;
    background.run(() =>
      records.set(SCOPE, keyOf(writing), { page, step, since, began, unnamed: [...unnamed] } satisfies Stored),
    );
    return writing;
  }

  #mendSoon(writing: Writing): void {
    clearTimeout(writing.timer);
    const mend = () => {
      this.#mending = this.#mending.then(() => this.#mend(writing)).catch(console.error);
    };
    writing.timer = setTimeout(mend, PAUSE_MS).unref();
  }

  async #mend(writing: Writing): Promise<void> {
    const { background, cardFiles, documents, log, records } = this.#parts;
    const { page, isResumed } = writing;
    const isLive = () => !background.signal.aborted && (isResumed || this.#pages.get(page) === writing);
    if (!isLive()) return;
    const mayMatter = writing.unnamed.size > 0 || this.#routeOf(page, writing)?.legs(1).some(mayTouchHeading);
    const began = log.steps.settledId();
    const boards = mayMatter ? await this.#boardsShowing(page) : [];
    if (!isLive()) return;
    if (!isResumed) this.#pages.delete(page);
    const route = boards.length > 0 && this.#routeOf(page, writing);
    if (!route) return records.delete(SCOPE, keyOf(writing));
    writing.began ??= began;
    this.#store(writing);

    const unnamed = new Map<string, SectionPlace>();
    const mended = (board: DocumentPath, card: Card, path: DocumentPath): Card => {
      if (!card.subpath || cardFiles.fileOf(board, card)?.path !== path) return card;
      return { ...card, subpath: renamed(card.subpath, route, writing.unnamed, unnamed) ?? card.subpath };
    };
    const mendBoard = (listed: DocumentPath) => {
      const [board, path] = [log.steps.follow(listed, began) ?? listed, this.#pathOf(page)];
      if (path === undefined || isInTrash(board)) return;
      const all = [...documents.readBoard(board).board.cards.values()];
      const cards = isResumed ? this.#namedBefore(writing.began ?? 0, board, all) : all;
      const changeOf = (card: Card) => diffItem("card", card.id, card, mended(board, card, path)) ?? [];
      const change = cardFiles.atOnce(() => cards.flatMap(changeOf));
      if (change.length > 0) documents.write(personAct("edit"), [{ path: board, board: change }]);
    };
    await runInSlices(
      mapping(boards, (board) => unlessRefused(() => mendBoard(board))),
      background.signal,
    );
    if (background.signal.aborted) return;
    records.delete(SCOPE, keyOf(writing));
    if (unnamed.size === 0) return;
    // The person may have gone on writing meanwhile.
    const next = this.#pages.get(page) ?? { page, step: writing.step };
    this.#pages.set(page, this.#store(Object.assign(next, { since: route.end.version, unnamed })));
  }

  /** A card that was given its section later has a name of today's, which may be another heading's old one. */
  #namedBefore(step: number, board: DocumentPath, cards: Card[]): Card[] {
    const { heads, steps } = this.#parts.log;
    const changes = steps.after(heads.at(board)?.id ?? 0, step).map(boardChangeOf);
    if (changes.includes(undefined)) return [];
    const named = new Set(changes.flat().flatMap((item) => (item?.after && "subpath" in item.after ? item.id : [])));
    return cards.filter(({ id }) => !named.has(id));
  }

  #pathOf(page: number): DocumentPath | undefined {
    const path = this.#parts.log.heads.byId(page)?.path;
    return path === undefined || isInTrash(path) ? undefined : path;
  }

  async #boardsShowing(page: number): Promise<DocumentPath[]> {
    const { background, linkingTo } = this.#parts;
    const path = this.#pathOf(page);
    const linking = path === undefined ? [] : await linkingTo(path);
    if (!background.signal.aborted && this.#pathOf(page) !== path) return this.#boardsShowing(page);
    return linking.filter((each) => kindOfPath(each) === "board");
  }

  #routeOf(page: number, { since }: Writing): Route | undefined {
    const { documents, log } = this.#parts;
    const path = this.#pathOf(page);
    const today = path === undefined ? undefined : unlessRefused(() => documents.find(path));
    return today && log.heads.at(today.path)?.id === page ? new Route(log, page, since, today) : undefined;
  }
}

/** The subpath that names the same heading at the route's end, if this one no longer does. */
function renamed(
  subpath: string,
  route: Route,
  wereUnnamed: Writing["unnamed"],
  areUnnamed: Writing["unnamed"],
): string | undefined {
  const start = route.legs(1)[0]?.before;
  const shown = start && !subpath.startsWith("#^") && findSubpath(start.plain, subpath);
  const was = shown && headingAt(start, shown.from);
  const last = wereUnnamed.get(subpath) ?? (was ? { held: allOf(was) } : undefined);
  const place = last && followSection(last, route);
  if (!place?.held) return undefined;
  const { plain } = route.end;
  const heading = headingAt(route.end, place.held.range.from);
  if (heading && findSubpath(plain, subpath)?.from === heading.from) return undefined;
  const name = heading && subpathOf(plain, heading);
  if (!name) areUnnamed.set(subpath, place);
  return name;
}
