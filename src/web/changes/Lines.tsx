import { useShallow } from "zustand/react/shallow";
import type { QueueItem } from "../../model/wire/attention.ts";
import type { ChangedFile, ChangedHunk } from "../../model/wire/changes.ts";
import { PIN_SIZE, Pin } from "../pointing/Pin.tsx";
import { usePointing } from "../pointing/store.ts";
import { threadsOn } from "../pointing/threads.ts";
import { keepFocus } from "../ui/Button.tsx";
import { clickTo, keep, undo } from "./actions.ts";
import { hasLine, type LinesBlock, type Side, type Span } from "./blocks.ts";
import { type Token, useTokens } from "./colours.ts";
import { KEYS } from "./keys.ts";

/** The picked lines of a file, on each side. */
export type Picked = Record<Side, Span[]>;

const SIGNS = { before: "−", after: "+" };

/** With the browser's own tooltips and icons from CSS, since each turn of the wheel brings several pairs. */
export function HunkButtons({ file, hunk }: { file: ChangedFile; hunk: ChangedHunk }) {
  if (file.status !== "changed") return null;
  const button = (name: "keep" | "undo", label: string, disabled: boolean) => (
    <button
      type="button"
      aria-label={label}
      title={`${label} (${KEYS[name]})`}
      className={`changes-${name}`}
      disabled={disabled}
      onMouseDown={keepFocus}
      onClick={clickTo({ keep, undo }[name], { file, hunk })}
    />
  );
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset costs more to lay out
    <div role="group" aria-label={hunk.item?.label ?? `Change at line ${hunk.line}`} className="changes-buttons">
      {button("keep", hunk.isSeen ? "Seen" : "Keep this change", hunk.isSeen)}
      {button("undo", `Undo this change${hunk.isOverlapped ? ", which has been edited since" : ""}`, !!file.reason)}
    </div>
  );
}

/** A thread on removed lines was written against some base, so its number counts only where its words stand too. */
function startsAt({ pointer, former }: QueueItem, side: Side, line: number, words: () => string): boolean {
  if (side === "after") return pointer.kind === "passage" && pointer.from.line === line;
  return former?.line === line && former.words === words();
}

export function Lines({ block, picked }: { block: LinesBlock; picked?: Picked }) {
  const { file, hunk, before, after, isSplit } = block;
  const tokensOf = useTokens(file);
  const tokens = { after: tokensOf("after", after), before: hunk ? tokensOf("before", before) : [] };
  const hasNumbers = !hunk?.item;
  const threads = usePointing(useShallow(({ queue }) => (hasNumbers ? threadsOn(queue, file.path) : [])));

  /** `column` is where it is drawn. An unchanged line is today's in either. */
  const line = (column: Side, row: number) => {
    const side = hunk ? column : "after";
    if (row >= block[column].count) return <div key={`${column}${row}`} className="changes-blank" />;
    const number = block[side].from + row;
    const Words = !hunk ? "code" : side === "before" ? "del" : "ins";
    const other = hunk ? "" : `${before.from + row}`;
    const numbers = isSplit ? [block[column].from + row] : side === "before" ? [number, ""] : [other, number];
    const words = () => tokens[side][row]?.map(({ text }) => text).join("") ?? "";
    const pinned = isSplit && column !== side ? [] : threads.filter((each) => startsAt(each, side, number, words));
    return (
      <div
        key={`${column}${row}`}
        className="changes-line"
        data-side={side}
        data-line={number}
        data-column={isSplit ? column : undefined}
        data-change={hunk && SIGNS[side]}
        data-pinned={pinned.length > 0 || undefined}
        data-picked={picked?.[side].some((span) => hasLine(span, number)) || undefined}
      >
        {pinned.map(({ id }, index) => (
          <Pin key={id} id={id} style={{ left: 3 + index * PIN_SIZE }} />
        ))}
        <span className="changes-numbers">{`${numbers.map((each) => `${hasNumbers ? each : ""}`.padStart(5)).join("")} ${hunk ? SIGNS[side] : " "}`}</span>
        <Words>{tokens[side][row]?.map(drawToken)}</Words>
      </div>
    );
  };
  const rows = (count: number) => Array.from({ length: count }, (_, row) => row);
  return (
    <>
      <div className={isSplit ? "changes-columns" : undefined}>
        {isSplit
          ? rows(Math.max(before.count, after.count)).flatMap((row) => [line("before", row), line("after", row)])
          : [
              ...rows(hunk ? before.count : 0).map((row) => line("before", row)),
              ...rows(after.count).map((row) => line("after", row)),
            ]}
      </div>
      {hunk && block.isFirst && <HunkButtons file={file} hunk={hunk} />}
    </>
  );
}

const drawToken = ({ at, text, className }: Token) =>
  className ? (
    <span key={at} className={className}>
      {text}
    </span>
  ) : (
    text
  );
