import { useEffect, useState } from "react";
import type { DocumentPath } from "../../model/document.ts";
import { type Drawing, parseDrawing } from "../../model/drawing/drawing.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { coalesce } from "../connection/answer.ts";
import { whenOnline } from "../connection/online.ts";
import { transport } from "../transport.ts";

/** While the file cannot be read, as in the middle of another program's save, `drawing` is the last one that could. */
interface LiveDrawing {
  drawing?: Drawing;
  problem?: string;
}

export function useLiveDrawing(path: DocumentPath): LiveDrawing {
  const [live, setLive] = useState<LiveDrawing>({});
  useEffect(() => {
    let isShown = true;
    let isSubscribed = false;
    let version: string | undefined;
    const unsubscribe = () => transport.request("document.close", { path }).catch(console.warn);

    const read = async (): Promise<Drawing | undefined> => {
      const opened = await transport.request("document.open", { path });
      // Each open subscribes once more, and this view holds exactly one.
      if (isSubscribed || !isShown) void unsubscribe();
      isSubscribed = true;
      if (opened.kind === "missing") throw new Refusal("NOT_FOUND", "The file has been moved or deleted.");
      if (opened.kind === "unreadable") throw new Refusal(opened.failure.code, opened.failure.message);
      if (opened.kind === "board" || opened.version === version) return undefined;
      const drawing = parseDrawing(opened.text);
      version = opened.version;
      return drawing;
    };
    const refresh = coalesce(async () => {
      if (!isShown) return;
      try {
        const drawing = await read();
        setLive((old) => ({ drawing: drawing ?? old.drawing }));
      } catch (error) {
        setLive((old) => ({ drawing: old.drawing, problem: toFailure(error).message }));
      }
    });

    const onEvent = (event: { path: DocumentPath }) => event.path === path && refresh();
    const stops = [
      whenOnline(refresh),
      transport.on("document.changed", onEvent),
      transport.on("document.reset", onEvent),
      transport.onStatus((status) => {
        if (status !== "online") isSubscribed = false;
      }),
    ];
    return () => {
      isShown = false;
      for (const stop of stops) stop();
      if (isSubscribed) void unsubscribe();
    };
  }, [path]);
  return live;
}
