import { useEffect, useState } from "react";
import { type Failure, toFailure } from "../../model/errors.ts";
import type { Params } from "../../model/wire/index.ts";
import type { SearchAnswer } from "../../model/wire/search.ts";
import { stopAll, transport, whenOnline } from "../connection/transport.ts";

const TYPING_PAUSE_MS = 80;
/** While the index is being built, results are asked for again this often. */
const REFRESH_MS = 1500;

type Question = Params<"search.query">;

interface Results extends SearchAnswer {
  /** Results stay on screen until the next have come, so this may be an earlier question. */
  question: Question;
  failure?: Failure;
}

export async function ask(question: Question): Promise<Results> {
  try {
    return { question, ...(await transport.request("search.query", question)) };
  } catch (error) {
    return { question, hits: [], notes: [], failure: toFailure(error) };
  }
}

/** Asks after a pause in typing, and again whenever the index changes. */
export function useResults(question: Question | undefined): Results | undefined {
  const [results, setResults] = useState<Results>();
  useEffect(() => {
    if (!question) return setResults(undefined);
    let latest = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refreshIn = (delay: number) => {
      clearTimeout(timer);
      timer = setTimeout(async () => {
        timer = undefined;
        const mine = ++latest;
        const answer = await ask(question);
        if (mine === latest) setResults(answer);
      }, delay);
    };
    return stopAll(
      whenOnline(() => refreshIn(TYPING_PAUSE_MS)),
      transport.on("search.changed", () => refreshIn(TYPING_PAUSE_MS)),
      transport.on("search.progress", () => timer ?? refreshIn(REFRESH_MS)),
      () => {
        latest++;
        clearTimeout(timer);
      },
    );
  }, [question]);
  return results;
}
