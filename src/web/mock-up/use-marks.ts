import { useEffect, useState } from "preact/compat";
import { useShallow } from "zustand/react/shallow";
import type { Pointer } from "../../model/pointer.ts";
import { transport } from "../connection/transport.ts";
import { markedPointers, usePointing } from "../pointing/store.ts";
import { threadsOn } from "../pointing/threads.ts";
import type { Sandbox } from "./sandbox.ts";

/** The innermost element that holds a passage today. Nothing, if the sandbox shows another version. */
export async function elementAround(sandbox: Sandbox, pointer: Pointer) {
  if (pointer.kind !== "passage") return undefined;
  const located = await transport.request("pointer.locate", { pointer }).catch(() => undefined);
  const isShown = located && "range" in located && located.version === sandbox.rendering.base.version;
  return isShown ? sandbox.around(located.range) : undefined;
}

export interface Mark {
  handle: number;
  kind: "fenced" | "queued" | "lit" | "thread";
  thread?: number;
}

/** The elements that are fenced, queued or lit, and those that have a thread in them. */
export function useMarks(sandbox: Sandbox): Mark[] {
  const [marks, setMarks] = useState<{ sandbox: Sandbox; marks: Mark[] }>();
  const { queue, fence, lit } = usePointing(useShallow(({ queue, fence, lit }) => ({ queue, fence, lit })));
  useEffect(() => {
    const { path } = sandbox.rendering;
    const marked = markedPointers({ ...usePointing.getState(), queue, fence, lit });
    const wanted = [
      ...(["fenced", "queued", "lit"] as const).flatMap((kind) =>
        marked[kind].map((pointer) => ({ kind, pointer, id: undefined })),
      ),
      ...threadsOn(queue, path).map(({ id, pointer }) => ({ kind: "thread" as const, pointer, id })),
    ].filter(({ pointer }) => pointer.path === path);
    let isWanted = true;
    const found = wanted.map(async ({ kind, pointer, id }): Promise<Mark[]> => {
      const element = await elementAround(sandbox, pointer);
      // An outline says what an agent gets, so it goes only around that.
      return element && (element.isExact || kind === "thread") ? [{ handle: element.handle, kind, thread: id }] : [];
    });
    void Promise.all(found).then((all) => isWanted && setMarks({ sandbox, marks: all.flat() }));
    return () => {
      isWanted = false;
    };
  }, [sandbox, queue, fence, lit]);
  return marks?.sandbox === sandbox ? marks.marks : [];
}
