import { useEffect, useState } from "react";
import type { DocumentPath } from "../../model/document.ts";
import { type Drawing, parseDrawing } from "../../model/drawing/drawing.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { coalesce } from "../connection/answer.ts";
import { followDocument } from "../connection/documents.ts";
import { transport } from "../connection/transport.ts";

/** While the file cannot be read, as in the middle of another program's save, `drawing` is the last one that could. */
interface LiveDrawing {
  drawing?: Drawing;
  problem?: string;
}

export function useLiveDrawing(path: DocumentPath): LiveDrawing {
  const [live, setLive] = useState<LiveDrawing>({});
  useEffect(() => {
    let isShown = true;
    let version: string | undefined;
    const refresh = coalesce(async () => {
      if (!isShown) return;
      const opened = await followed.open();
      try {
        if (opened.kind === "missing") throw new Refusal("NOT_FOUND", "The file has been moved or deleted.");
        if (opened.kind === "unreadable") throw Refusal.from(opened.failure);
        if (opened.kind === "board") return;
        const drawing = opened.version === version ? undefined : parseDrawing(opened.text);
        version = opened.version;
        setLive((old) => ({ drawing: drawing ?? old.drawing }));
      } catch (error) {
        setLive((old) => ({ drawing: old.drawing, problem: toFailure(error).message }));
      }
    });
    const followed = followDocument(transport, { path: () => path, changed: refresh, reopen: refresh });
    refresh();
    return () => {
      isShown = false;
      followed.close();
    };
  }, [path]);
  return live;
}
