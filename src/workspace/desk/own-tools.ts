import { diffing } from "../../model/change/diff.ts";
import type { TextChange } from "../../model/change/text.ts";
import { type DocumentPath, isAtOrUnder } from "../../model/document.ts";
import { orNothing, Refusal, toFailure, unlessRefused } from "../../model/errors.ts";
import { isNative, KINDS, kindOfPath } from "../../model/kinds.ts";
import { plainText, toRawChange } from "../../model/page/endings.ts";
import { type Pointer, rangeOf } from "../../model/pointer.ts";
import { countLineBreaks } from "../../model/text.ts";
import { finish, pausingIf, type Work } from "../../model/work.ts";
import { realPathOf, withSlashes } from "../disk/paths.ts";
import type { Expected } from "../history/credit.ts";
import type { Extent } from "../kinds/extent.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import { LARGE_TEXT } from "../slices.ts";
import type { Call } from "./call.ts";
import { between, diffingInside, diffingWithin } from "./inside-changes.ts";
import type { Reach } from "./reach.ts";
import { onlyPart } from "./reading.ts";

export interface OwnEdit {
  path: string;
  /** What the file's plain text would become: null if it is deleted, and undefined if we cannot tell. */
  result(plain: string): string | null | undefined;
  /** How it gets there, where the tool names the very text that it replaces. */
  changing?(plain: string): Work<TextChange>;
  /** The file's new text as it will be on disk, where the tool writes all of it. */
  raw?: string;
  /** What to try if it lands outside. It is the same whatever the file holds, so that it tells nothing of that. */
  advice?: string;
}

export interface OwnRead {
  does: "read";
  path: string;
  /** Counted from 1. Unless the read `isLimited` to them, the client may show more. */
  lines?: { first: number; last: number; isLimited: boolean };
}

/** What a call to one of a client's own tools would do. */
export type Use =
  | OwnRead
  | { does: "search"; path: string }
  /** With `showsFile`, the client goes on to show the model other lines of a file that it has edited. */
  | { does: "edit"; edits: OwnEdit[]; showsFile: boolean }
  | { does: "run" }
  | { does: "unknown" };

const fenced = (cause: string, nextStep: string) => new Refusal("OUTSIDE_FENCE", cause, nextStep);

const isLarge = (before: string, after: string) => before.length + after.length > LARGE_TEXT;

/** What plain text hides of a file: its BOM, and which line endings it uses. */
const endingsOf = (raw: string) => [...new Set(raw.match(/^\uFEFF|\r\n?|\n/g))].sort().join();

/**
 * A client's own tool as the fence sees it (P10). It asks the same `Reach` as our tools do. With no fence it refuses
 * nothing, and it never has a say about what lies outside every root.
 */
export class OwnTools {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  /**
   * Throws the refusal, if there is one. A command is the caller's to decide. For an edit, gives what it will leave. It
   * pauses only in an edit of a large file.
   */
  *checking(use: Use): Work<Expected | undefined> {
    const call = this.#call;
    if (use.does === "edit") return yield* this.#checkingEdits(use.edits, use.showsFile);
    if (use.does === "unknown" && call.boundsWrites)
      throw fenced("onlythis cannot tell what that call would do, and the person has set a fence.", "Check its input.");
    if (!call.boundsReads) return undefined;
    if (use.does === "read") this.#checkRead(call.reach(), use);
    if (use.does === "search") this.#checkSearch(call.reach(), use.path);
    return undefined;
  }

  /** Names on the receipt what was read or written. What was read counts as seen (W5). */
  note(use: Use): void {
    const call = this.#call;
    for (const path of this.pathsOf(use)) {
      if (use.does !== "read") call.about({ kind: "whole", path });
      else {
        const pointer = this.#pointerOf(path, use);
        call.about(pointer);
        call.saw(pointer);
      }
    }
  }

  /** The files of ours that it names. */
  pathsOf(use: Use): DocumentPath[] {
    const given = use.does === "edit" ? use.edits.map(({ path }) => path) : "path" in use ? [use.path] : [];
    return given.flatMap((path) => unlessRefused(() => this.#call.place(path)) || []);
  }

  /** Whether the path is, or with `orAbove` holds, something that the fence is about. */
  #isOurs(given: string, orAbove = false): boolean {
    const { access } = this.#call.parts;
    return [given, orNothing(() => realPathOf(given)) ?? given].some((spelling) => {
      const path = withSlashes(spelling);
      const above = (folder: string) => orAbove && isAtOrUnder(folder, path.replace(/\/$/, ""));
      return (
        access.isOwnState(spelling) ||
        (orAbove && path === "/") ||
        access.roots().some(({ folder }) => isAtOrUnder(path, folder) || above(folder))
      );
    });
  }

  /** Undefined for a file that is none of our business. One that the gate keeps shut is in no fence. */
  #place(reach: Reach, given: string): DocumentPath | undefined {
    if (!this.#isOurs(given)) return undefined;
    const path = unlessRefused(() => this.#call.place(given));
    if (path === undefined) throw reach.refusal("");
    this.#call.about({ kind: "whole", path });
    return path;
  }

  #checkRead(reach: Reach, { path: given, lines }: OwnRead): void {
    const path = this.#place(reach, given);
    const readable = path === undefined ? undefined : reach.readable(path);
    if (path === undefined || !readable || readable.isAll) return;
    if (readable.isNone) throw reach.refusal(path);
    const { text = "", plain = "" } = unlessRefused(() => this.#call.parts.documents.find(path)) ?? {};
    // A carriage return by itself ends a line for us and not for the client, whose numbers then name later text.
    const countsAlike = !/\r(?!\n)/.test(text);
    const range = lines?.isLimited && countsAlike && unlessRefused(() => rangeOf(plain, positionsOf(plain, lines)));
    if (range && readable.hasRange(range)) return;
    throw onlyPart(this.#call, reach, path, "read");
  }

  #checkSearch(reach: Reach, given: string): void {
    if (!this.#isOurs(given, true)) return;
    const path = unlessRefused(() => this.#call.place(given));
    if (path && reach.readable(path).isAll) return;
    throw fenced(
      "That search would show what lies outside the fence that the person has set.",
      "Use the onlythis tools knowledge_query and file_list, which keep to it.",
    );
  }

  *#checkingEdits(edits: OwnEdit[], showsFile: boolean): Work<Expected> {
    const call = this.#call;
    const { access, documents, readLog } = call.parts;
    const reach = call.boundsWrites ? call.reach() : undefined;
    const expected: Expected = new Map();
    const advised = new Map<DocumentPath, string | undefined>();
    for (const edit of edits) {
      const path = reach ? this.#place(reach, edit.path) : unlessRefused(() => call.place(edit.path));
      if (!path || !(reach || isNative(path) || access.isListed(path, false))) continue;
      // Reading it also gives history the copy that an undo needs.
      const today = unlessRefused(() => documents.find(path)?.plain ?? "");
      const plain = expected.has(path) ? expected.get(path) : today;
      const result = typeof plain === "string" ? edit.result(plain) : undefined;
      expected.set(path, result);
      advised.set(path, edit.advice);
      // A replacement is made in today's text. A whole new text may come from an older copy (W5).
      if (
        today &&
        typeof result === "string" &&
        (edit.raw === undefined || readLog.knowsAll(call.act.conversation, path))
      )
        documents.conflicts.expect(documents.read(path), result);
      if (today && typeof result === "string")
        yield* this.#expectingChange(path, result, plain === today ? edit : undefined, reach?.writable(path));
    }
    if (!reach) return expected;
    for (const [path, result] of expected)
      yield* this.#checkingResult(reach, path, result, showsFile, advised.get(path));
    for (const edit of edits) this.#checkEndings(reach, edit);
    return expected;
  }

  /** A comparison of the two texts might take an edited line for another one, and so lose the fence or a remark on it. */
  *#expectingChange(path: DocumentPath, result: string, edit?: OwnEdit, writable?: Extent): Work {
    const { documents } = this.#call.parts;
    const before = documents.read(path);
    if (HANDLERS[before.kind].editing?.by !== "text") return;
    function* finding(): Work<TextChange | undefined> {
      const own = edit?.changing && (yield* edit.changing(before.plain));
      const change = writable && !writable.isAll ? yield* diffingInside(writable, before.plain, result, own) : own;
      return change && toRawChange(before.text, change);
    }
    // The client waits for this check, and not for the record. But that cannot pause.
    if (!isLarge(before.plain, result)) return documents.expectChange(before, () => finish(finding()));
    const change = yield* finding();
    documents.expectChange(before, () => change);
  }

  #checkEndings(reach: Reach, { path: given, raw }: OwnEdit): void {
    const path = raw === undefined ? undefined : this.#place(reach, given);
    if (raw === undefined || path === undefined || reach.writable(path).isAll) return;
    const text = this.#call.parts.documents.find(path)?.text ?? "";
    if ([text, raw].every((each) => each === plainText(each)) || endingsOf(text) === endingsOf(raw)) return;
    throw fenced(
      `That would change the line endings or BOM of ${path}, also outside the fence that the person has set.`,
      "Use Edit, or the onlythis tool file_patch.",
    );
  }

  *#checkingResult(
    reach: Reach,
    path: DocumentPath,
    result: string | null | undefined,
    showsFile: boolean,
    advice?: string,
  ): Work {
    const call = this.#call;
    const writable = reach.writable(path);
    if (writable.isNone) throw reach.refusal(path);
    const kind = KINDS[kindOfPath(path)];
    if (showsFile && reach.boundsReads && !reach.readable(path).isAll) throw onlyPart(call, reach, path, "change");
    if (writable.isAll && !(reach.boundsReads && kind.parts.includes("cards"))) return;
    // The same words as for a change outside, or the answer would tell whether a text is there.
    const outside = () => {
      const refusal = reach.refusal(path, "What that would change, as far as can be told,");
      return advice ? Refusal.from({ ...toFailure(refusal), message: `${refusal.message} ${advice}` }) : refusal;
    };
    if (typeof result !== "string") throw outside();
    const { text = "", plain = "" } = call.parts.documents.find(path) ?? {};
    if (result === plain) return;
    const mayPause = isLarge(plain, result);
    // One result can be reached by several changes, and it is inside if any of them is.
    const check = (change: TextChange) => call.checkResult(reach, { path, text: toRawChange(text, change) });
    const passes = (change?: TextChange) => change && unlessRefused(() => [check(change)]);
    try {
      const isInside =
        passes(between(plain, result, "left")) ??
        passes(between(plain, result, "right")) ??
        passes(yield* pausingIf(mayPause, diffingWithin(writable.ranges, plain, result)));
      if (!isInside) check(yield* pausingIf(mayPause, diffing(plain, result)));
    } catch (error) {
      const isPlain = error instanceof Refusal && error.message === reach.refusal(path).message;
      throw isPlain ? outside() : error;
    }
  }

  #pointerOf(path: DocumentPath, { lines }: OwnRead): Pointer {
    const { access, documents } = this.#call.parts;
    const hasLines = KINDS[kindOfPath(path)].parts.includes("passage");
    const snapshot =
      isNative(path) || access.isListed(path, false) ? unlessRefused(() => documents.find(path)) : undefined;
    if (!lines || !hasLines || (!snapshot && !lines.isLimited)) return { kind: "whole", path };
    if (!snapshot) return { kind: "passage", path, from: { line: lines.first }, to: { line: lines.last } };
    const { from, to } = positionsOf(snapshot.plain, lines);
    const isAll = from.line === 1 && to.line >= countLineBreaks(snapshot.plain.trimEnd()) + 1;
    return isAll || from.line > to.line
      ? { kind: "whole", path }
      : { kind: "passage", path, version: snapshot.version, from, to };
  }
}

const positionsOf = (plain: string, { first, last }: { first: number; last: number }) => ({
  from: { line: first },
  to: { line: Math.min(last, countLineBreaks(plain.replace(/\n$/, "")) + 1) },
});
