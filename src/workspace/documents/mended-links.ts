import type { TextChange } from "../../model/change/text.ts";
import { linksIn } from "../../model/page/links.ts";
import type { Edit } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";

/**
 * The links that a move has written so far. Until it is made, each still reads as a link to be mended, and mending it
 * again would lead it astray. One like them that a page has gained meanwhile may be a copy of ours (P9).
 */
export class MendedLinks {
  readonly #log: ChangeLog;
  readonly #began: number;
  readonly #spellings: Set<string>;

  /** `began` is history's last step before the move. */
  constructor(log: ChangeLog, began: number, mendings: TextChange[]) {
    [this.#log, this.#began] = [log, began];
    this.#spellings = new Set(mendings.flatMap((change) => change.map(({ insert }) => insert)));
  }

  mayBeMendedTwiceBy({ path, text = [] }: Edit): boolean {
    const alike = text.map(({ remove }) => remove).filter((link) => this.#spellings.has(link));
    const document = alike.length > 0 ? this.#log.heads.at(path)?.id : undefined;
    const [first] = document === undefined ? [] : this.#log.steps.after(document, this.#began);
    if (document === undefined || !first) return false;
    const older = first.before === null ? undefined : this.#log.bytesOf(document, first.before);
    const had = linksIn(older?.toString() ?? "").map(({ source }) => source);
    const timesIn = (links: string[], link: string) => links.filter((each) => each === link).length;
    return [...new Set(alike)].some((link) => timesIn(alike, link) > timesIn(had, link));
  }
}
