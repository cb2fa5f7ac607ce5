import { diffText } from "../../change/diff.ts";
import { composeChanges } from "../../change/map.ts";
import { applyChange, fits, type TextChange } from "../../change/text.ts";
import { Refusal, toFailure } from "../../errors.ts";
import { plainText, toRawChange } from "../endings.ts";
import type { Daemon } from "./scripted-tab.ts";

const by = { id: "someone", kind: "outside", client: "Someone", startedAt: 0 };

/** As in the real daemon, the same text has the same version. */
const versionOf = (text: string) => `version of ${text}`;

/** What `wire/documents.ts` promises about pages, and no more. */
export class MemoryDaemon implements Daemon {
  writable = true;
  /** While set, it is the answer to every save. */
  refusal: Refusal | undefined;
  readonly #texts = new Map<string, string>();
  readonly #saves = new Map();
  readonly #conflicts = new Map();
  readonly #tabs = new Set();
  #history: { path: string; before: string; change: TextChange }[] = [];

  readonly #answers = {
    "document.open": ({ path, since }, tab) => {
      tab?.paths.add(path);
      const text = this.#texts.get(path);
      if (text === undefined) return { path, kind: "missing" };
      const steps = this.#history.filter((step) => step.path === path);
      const from = steps.findLastIndex(({ before }) => before === since);
      const later = from < 0 ? undefined : steps.slice(from).map(({ change }) => change);
      const changeSince = since === versionOf(text) ? [] : later?.reduce((all, next) => composeChanges(all, next));
      return { path, kind: "page", version: versionOf(text), text, writable: this.writable, changeSince };
    },
    "page.save": ({ path, base, change, callId }) => {
      if (this.#saves.has(callId)) return this.#saves.get(callId);
      if (this.refusal) throw this.refusal;
      if (!this.#texts.has(path) || versionOf(this.read(path)) !== base) return "stale";
      this.#change(path, change, callId);
      this.#saves.set(callId, { version: versionOf(this.read(path)) });
      return this.#saves.get(callId);
    },
    "file.create": ({ path }) => this.write(path, ""),
    "conflict.keep": (conflict) => void this.#conflicts.set(conflict.id, conflict),
    "conflict.list": ({ path }) => [...this.#conflicts.values()].filter((conflict) => conflict.path === path),
    "history.clear": () => {
      this.#history = [];
    },
  };

  request = async (method, params) => this.#answers[method](params);

  async connect(onMessage) {
    const tab = { paths: new Set(), tell: (message) => onMessage(structuredClone(message)) };
    this.#tabs.add(tab);
    return {
      send: async ({ id, method, params }) => {
        try {
          tab.tell({ id, result: this.#answers[method](structuredClone(params), tab) });
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          tab.tell({ id, error: toFailure(error) });
        }
      },
      close: () => void this.#tabs.delete(tab),
    };
  }

  read(path: string): string {
    return this.#texts.get(path);
  }

  /** With no text, deletes the page. */
  write(path: string, text?: string): void {
    if (text !== undefined && this.#texts.has(path)) {
      this.#change(path, diffText(this.read(path), text));
      return;
    }
    if (text === undefined) this.#texts.delete(path);
    else this.#texts.set(path, text);
    this.#announce("document.reset", { path });
  }

  async patch(path, { old, new: insert }) {
    const raw = this.read(path);
    this.#change(path, toRawChange(raw, [{ at: plainText(raw).indexOf(old), remove: old, insert }]));
  }

  #change(path: string, change: TextChange, callId?: string): void {
    const text = this.read(path);
    if (!fits(text, change)) throw new Error(`${JSON.stringify(change)} does not fit ${JSON.stringify(text)}`);
    this.#texts.set(path, applyChange(text, change));
    const [before, after] = [versionOf(text), versionOf(this.read(path))];
    if (before === after) return;
    this.#history.push({ path, before, change });
    this.#announce("document.changed", { path, before, after, text: change, by, callId });
  }

  #announce(event, data): void {
    for (const tab of this.#tabs) if (tab.paths.has(data.path)) tab.tell({ event, data });
  }
}
