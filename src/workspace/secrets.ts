/** Strings that must reach no model and no receipt, even from inside a document (A6). */
export class Secrets {
  readonly #tokens = new Set<string>();
  readonly #stateFolder: string;

  constructor(stateFolder: string) {
    this.#stateFolder = stateFolder;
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
    return [...this.#tokens, this.#stateFolder].reduce((rest, secret) => rest.replaceAll(secret, "[withheld]"), text);
  }
}
