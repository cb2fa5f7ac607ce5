import { useEffect, useState } from "react";
import { toFailure } from "../../model/errors.ts";
import type { SearchAnswer, SearchProgress } from "../../model/wire/search.ts";
import { whenOnline } from "../connection/online.ts";
import { transport } from "../transport.ts";

/** While the index is being built, results are asked for again this often. */
const REFRESH_MS = 1500;

export interface LiveAnswer extends SearchAnswer {
  /** The function that this answers. The last answer stays on screen until the next has come. */
  asked: Ask;
  failure?: string;
}

type Ask = () => Promise<SearchAnswer>;

/** Asks `wait` ms after `ask` last changed, and again whenever the index changes. */
export function useLiveAnswer(ask: Ask | undefined, wait: number): LiveAnswer | undefined {
  const [answer, setAnswer] = useState<LiveAnswer>();
  useEffect(() => {
    if (!ask) return setAnswer(undefined);
    let latest = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = async () => {
      timer = undefined;
      const mine = ++latest;
      const result = await ask().catch((error) => ({ hits: [], notes: [], failure: toFailure(error).message }));
      if (mine === latest) setAnswer({ ...result, asked: ask });
    };
    const refreshIn = (delay: number) => {
      clearTimeout(timer);
      timer = setTimeout(refresh, delay);
    };
    const stops = [
      whenOnline(() => refreshIn(wait)),
      transport.on("search.progress", ({ done, total }) => {
        if (done === total) refreshIn(wait);
        else if (timer === undefined) refreshIn(REFRESH_MS);
      }),
    ];
    return () => {
      latest++;
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, [ask, wait]);
  return answer;
}

/** Undefined once the index is up to date. */
export function useIndexProgress(): SearchProgress | undefined {
  const [progress, setProgress] = useState<SearchProgress>();
  useEffect(() => transport.on("search.progress", setProgress), []);
  useEffect(() => whenOnline(() => transport.request("search.progress", {}).then(setProgress, () => {})), []);
  return progress && progress.done < progress.total ? progress : undefined;
}
