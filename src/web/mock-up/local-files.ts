import type { DocumentPath } from "../../model/document.ts";
import type { Reference } from "../../model/wire/files.ts";
import { watchReference } from "../media/references.ts";
import { dataUrlOf } from "../ui/data-url.ts";
import { type Load, type LocalFile, USES, type Use } from "./prepare/files.ts";

const MOST_FILES = 1000;
/** Counted at each use, since each holds a copy. */
const MOST_MB = 64;

/** A file that a mock-up names and is not given. */
export interface Withheld {
  url: string;
  why: string;
  /** Set when the person's yes would do (A3). */
  toGrant?: string;
}

const NOUNS: Record<Use, string> = {
  style: "a style sheet",
  script: "a script",
  sprite: "an SVG file",
  media: "a picture, a font or media",
};

async function fetchFile({ path, url, mime }: Extract<Reference, { state: "ready" }>): Promise<LocalFile | undefined> {
  const response = await fetch(url);
  if (!response.ok) return undefined;
  const blob = new Blob([await response.blob()], { type: mime });
  let dataUrl: Promise<string> | undefined;
  return { path, text: () => blob.text(), dataUrl: () => (dataUrl ??= dataUrlOf(blob)) };
}

/** Fetches the files of one rendering, as the app, and says when any of them changes, appears or goes. */
export class LocalFiles {
  readonly withheld = new Map<string, Withheld>();
  readonly #references = new Map<string, Promise<Reference>>();
  /** An icon may be used in every row. */
  readonly #fetched = new Map<string, Promise<LocalFile | undefined>>();
  readonly #stops: (() => void)[] = [];
  readonly #onChange: () => void;
  #bytes = 0;
  #isClosed = false;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  #resolve(from: DocumentPath, url: string): Promise<Reference> {
    const key = `${from}\0${url}`;
    const known = this.#references.get(key);
    if (known) return known;
    if (this.#isClosed || this.#references.size >= MOST_FILES)
      return Promise.resolve({ state: "refused", message: `A mock-up gets at most ${MOST_FILES} files.` });
    const { promise, resolve } = Promise.withResolvers<Reference>();
    let calls = 0;
    this.#stops.push(
      watchReference(from, url, "web", (reference) => (calls++ > 0 ? this.#onChange() : resolve(reference))),
    );
    this.#references.set(key, promise);
    return promise;
  }

  readonly load: Load = async (from, url, use): Promise<LocalFile | undefined> => {
    const withhold = (why: string, toGrant?: string) => void this.withheld.set(url, { url, why, toGrant });
    const reference = await this.#resolve(from, url.trim());
    if (reference.state === "refused") return withhold(reference.message);
    if (reference.state === "missing") return withhold("There is no such file.");
    if (reference.state === "needs-grant")
      return withhold(`${reference.path} is outside the allowed folders.`, reference.path);
    if (!USES[use].test(reference.mime)) return withhold(`It is not ${NOUNS[use]}.`);
    if (this.#bytes + reference.size > MOST_MB * 2 ** 20)
      return withhold(`A mock-up gets at most ${MOST_MB} MB of files.`);
    this.#bytes += reference.size;
    const file = this.#fetched.get(reference.url) ?? fetchFile(reference).catch(() => undefined);
    this.#fetched.set(reference.url, file);
    return (await file) ?? withhold("It could not be read.");
  };

  close(): void {
    this.#isClosed = true;
    for (const stop of this.#stops) stop();
  }
}
