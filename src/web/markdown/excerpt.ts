import type { PageSession } from "../../model/page/session.ts";
import { findSubpath } from "../../model/page/subpath.ts";
import { lineStart } from "../../model/text.ts";
import { connectSession } from "../page/connection.ts";
import type { RenderContext } from "./context.ts";
import { element, successiveSignals, untilAborted } from "./dom.ts";
import { renderMarkdown } from "./render.ts";

const LONGEST_SHOWN = 40_000;

function excerptOf(session: PageSession, subpath: string | undefined): { text: string; note?: string } {
  const { phase, path, failure } = session.state;
  if (phase === "opening") return { text: "" };
  if (phase === "missing") return { text: "", note: `${path} is missing.` };
  if (phase === "unreadable") return { text: "", note: failure?.message };
  if (phase !== "page") return { text: "", note: `${path} is not a page. Open it to see it.` };
  const whole = session.text();
  const range = subpath ? findSubpath(whole, subpath) : { from: 0, to: whole.length };
  if (!range) return { text: "", note: `${path} has no “${subpath?.slice(1)}”.` };
  const text = whole.slice(range.from, range.to);
  if (text.length <= LONGEST_SHOWN) return { text };
  const cut = lineStart(text, LONGEST_SHOWN) || LONGEST_SHOWN;
  return { text: text.slice(0, cut), note: "The page goes on. Open it to see the rest." };
}

/** Fills `host` with the page `context.from`, or a part of it, and follows its edits. */
export function renderExcerpt(host: HTMLElement, subpath: string | undefined, context: RenderContext): void {
  const { session, disconnect } = connectSession(context.from);
  const nextSignal = successiveSignals(context.signal);
  let shown: ReturnType<typeof excerptOf> = { text: "" };
  session.listen(() => {
    const { text, note } = excerptOf(session, subpath);
    if (text === shown.text && note === shown.note) return;
    shown = { text, note };
    renderMarkdown(host, text, { ...context, signal: nextSignal() });
    if (note) host.append(element("p", { className: "md-note" }, note));
  });
  untilAborted(context.signal, disconnect);
}
