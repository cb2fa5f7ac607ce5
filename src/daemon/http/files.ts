import type { OutgoingHttpHeaders } from "node:http";
import { Refusal } from "../../model/errors.ts";
import type { Exchange } from "./exchange.ts";

const RANGE_NOT_SATISFIABLE = 416;

/** Answers with a file, or the range of it that is asked for. `path` is percent-encoded, and cannot lead out of `root`. */
export async function sendFile(
  { incoming, outgoing }: Exchange,
  { root, path }: { root?: string; path: string },
  headers: Record<string, string>,
): Promise<void> {
  const { default: send } = await import("send");
  const missing = () => new Refusal("NOT_FOUND", "There is no such file.");
  await new Promise((done, fail) =>
    send(incoming, path, { root, dotfiles: "allow", etag: false, lastModified: false })
      .on("headers", () => outgoing.setHeaders(new Map(Object.entries(headers))))
      .on("directory", () => fail(missing()))
      .on("error", (error: Error & { status: number; headers?: OutgoingHttpHeaders }) => {
        if (error.status === RANGE_NOT_SATISFIABLE) outgoing.writeHead(error.status, error.headers).end();
        else fail(error.status < 500 ? missing() : error);
      })
      .pipe(outgoing.once("close", done)),
  );
}
