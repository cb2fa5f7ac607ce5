import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { applyChange, type Hunk, type TextChange } from "../model/change/text.ts";
import { Refusal } from "../model/errors.ts";

/** The person's settings that hold API keys, under their onlythis folder. */
const KEY_FILES = ["agent/auth.json", "agent/endpoints.json", "lightrag.json"];
/** A shorter one is a placeholder for a local server, and may be an ordinary word. */
const KEY_FIELD = /"(?:key|access|refresh)"\s*:\s*"([^"\\]{20,})"/g;

const MARKER = "[withheld]";

const NAME = String.raw`[\w.-]{0,60}(?:key|token|secret|passw(?:or)?d|passphrase|credentials?)(?:[_-][\w-]{0,30})?`;
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s"'&;|]+)`;

/** How secrets that we do not know are usually written. The first group is what comes before one. */
const LIKELY = [
  /()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/gs,
  /(\b(?:authorization|cookie|x-[\w-]{0,30}(?:key|token)): *(?:(?:bearer|basic|token) +)?)[^"'\n]+/gi,
  /(\bbearer +)[\w.~+/=-]{12,}/gi,
  new RegExp(String.raw`((?<![\w.-])${NAME}(?:=|["'] *: *))${VALUE}`, "gi"),
  new RegExp(String.raw`((?<!\S)--${NAME} +)(?!-)${VALUE}`, "gi"),
  /(:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g,
  /((?<!\S)(?:-u|--user)[ =]["']?[^\s:]+:)[^\s"']+/g,
  /()\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AKIA|AIza|eyJ)[\w.-]{16,}/g,
];

const countOf = (text: string, part: string) => text.split(part).length - 1;

/** Strings that must reach no model and no receipt, even from inside a document (A6). */
export class Secrets {
  readonly #tokens = new Set<string>();
  readonly #stateFolder: string;
  /** Each key file, with its time when it was last read. */
  readonly #keyFiles: Map<string, number | undefined>;

  constructor(stateFolder: string, home: string) {
    this.#stateFolder = stateFolder;
    this.#keyFiles = new Map(KEY_FILES.map((name) => [join(home, name), undefined]));
  }

  /** Takes in the keys that have been saved since the last look, by any project's daemon. */
  refresh(): void {
    for (const [file, readAt] of this.#keyFiles) {
      const savedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
      if (savedAt === undefined || savedAt === readAt) continue;
      for (const [, key = ""] of readFileSync(file, "utf8").matchAll(KEY_FIELD)) this.add(key);
      this.#keyFiles.set(file, savedAt);
    }
  }

  add(token: string): void {
    this.#tokens.add(token);
  }

  foundIn(text: string): { tokenFound: boolean; statePathFound: boolean } {
    return {
      tokenFound: [...this.#tokens].some((token) => text.includes(token)),
      statePathFound: text.includes(this.#stateFolder),
    };
  }

  /** Every string in a JSON value. */
  scrubAll<T>(value: T): T {
    const json = JSON.stringify(value);
    const clean = json && this.scrub(json);
    return clean === json ? value : JSON.parse(clean);
  }

  scrub(text: string): string {
    return this.#all().reduce((rest, secret) => rest.replaceAll(secret, MARKER), text);
  }

  /** For a command or a prompt, which may hold secrets that we have never seen. A guess, so never for a document. */
  scrubTyped(text: string): string {
    this.refresh();
    return LIKELY.reduce((rest, pattern) => rest.replace(pattern, `$1${MARKER}`), this.scrub(text));
  }

  /** An agent was shown the marker in place of a secret, so by writing back what it read it would destroy that. */
  refuseMarker(before: string, after: string): void {
    const markers = countOf(after, MARKER);
    if (markers === 0) return;
    const lost = this.#all().some((secret) => countOf(after, secret) < countOf(before, secret));
    // With a marker that is really in the text, there is no telling which of the two has been kept.
    if (markers <= countOf(before, MARKER) && !lost) return;
    throw new Refusal(
      "INVALID",
      `${MARKER} stands for a secret that you were not shown, and cannot be written. Nothing was changed.`,
      "Change only the text around it, with file_patch and an `old` that leaves it out. For a card or a label that " +
        "holds it, add another or ask the person.",
    );
  }

  /** `refuseMarker` for a change to a text, which is looked at only where it changes unless a marker is in play. */
  refuseMarkerIn(before: string, change: TextChange): void {
    const mayMake = ({ at, insert }: Hunk) =>
      insert.includes("[") || before.slice(Math.max(0, at - MARKER.length), at).includes("[");
    if (change.some(mayMake) || before.includes(MARKER)) this.refuseMarker(before, applyChange(before, change));
  }

  #all(): string[] {
    return [...this.#tokens, this.#stateFolder];
  }
}
