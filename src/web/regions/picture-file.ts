import { useEffect, useState } from "preact/compat";
import type { DocumentPath, Version } from "../../model/document.ts";
import { type Failure, toFailure } from "../../model/errors.ts";
import type { PictureHeader } from "../../model/picture.ts";
import { transport } from "../connection/transport.ts";

/** A picture as the daemon counts its pixels. `url` is where the browser has that version from. */
export type PictureFile = PictureHeader & { url: string; version: Version };

/** Asks again when the file's URL changes, as it does with the file. Until then it gives the last, with its own URL. */
export function usePictureFile(path: DocumentPath, url: string): { file?: PictureFile; failure?: Failure } {
  const [answer, setAnswer] = useState<ReturnType<typeof usePictureFile>>({});
  useEffect(() => {
    let isWanted = true;
    void transport
      .request("picture.measure", { path })
      .then(
        (measured) => ({ file: { ...measured, url } }),
        (error) => ({ failure: toFailure(error) }),
      )
      .then((next) => isWanted && setAnswer(next));
    return () => {
      isWanted = false;
    };
  }, [path, url]);
  return answer;
}
