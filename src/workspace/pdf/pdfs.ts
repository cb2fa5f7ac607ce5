import { Worker } from "node:worker_threads";
import type { PageRegion, PageShape } from "../../model/pdf.ts";
import type { OnDisk } from "../disk/disk.ts";
import { JobThread } from "../job-thread.ts";
import type { Job, PageText, PageTexts, RegionText } from "./job.ts";
import { LANES, PageReader } from "./page-reader.ts";
import { ThreadPool } from "./thread-pool.ts";

/** A page takes milliseconds. One that takes this long was made to. */
const JOB_MS = 15_000;
/** A long PDF is served in parts, and each asks for all its pages. So the last few are kept for a while. */
const [MOST_KEPT, KEPT_MS] = [8, 60_000];

const newThread = () =>
  new JobThread<Job>({
    start: () => new Worker(new URL("./worker.ts", import.meta.url)),
    work: "Reading that page of the PDF",
    jobMs: JOB_MS,
  });

/** Reads PDFs in workers, so that none can hold up the daemon. */
export class Pdfs {
  /** Reading all of a PDF leaves two for other calls. */
  readonly #threads = new ThreadPool(Array.from({ length: LANES + 2 }, newThread));
  /** The one that was used last is at the end. */
  readonly #kept = new Map<string, { reader: PageReader; forgetting: NodeJS.Timeout }>();

  textIn(file: OnDisk, region: PageRegion): Promise<RegionText> {
    return this.#threads.run({ kind: "text", file, region });
  }

  shapeOf(file: OnDisk, page: number): Promise<PageShape> {
    return this.#threads.run({ kind: "shape", file, region: { page } });
  }

  /** A PNG of exactly this region. */
  pictureOf(file: OnDisk, region: PageRegion, edge: number): Promise<Uint8Array> {
    return this.#threads.run({ kind: "picture", file, region, edge });
  }

  /** The text of one page, as `pagesOf` gives it. */
  pageOf(file: OnDisk, page: number): Promise<PageText> {
    return this.#withReader(file, (reader) => reader.page(page));
  }

  /** The text of every page, or of as many as have `enough` characters. */
  async pagesOf(file: OnDisk, enough = Infinity): Promise<PageTexts> {
    const pageCount = await this.#threads.run<number>({ kind: "count", file });
    return this.#withReader(file, (reader) => reader.upTo(pageCount, enough));
  }

  #withReader<T>(file: OnDisk, use: (reader: PageReader) => Promise<T>): Promise<T> {
    const key = JSON.stringify(file);
    const reader =
      this.#kept.get(key)?.reader ??
      new PageReader((page, ms) => this.#threads.run({ kind: "page", file, region: { page } }, ms));
    this.#keep(key, reader);
    return use(reader).finally(() => this.#keep(key, reader));
  }

  #keep(key: string, reader: PageReader): void {
    this.#forget(key);
    this.#kept.set(key, { reader, forgetting: setTimeout(() => this.#forget(key), KEPT_MS).unref() });
    for (const oldest of [...this.#kept.keys()].slice(0, -MOST_KEPT)) this.#forget(oldest);
  }

  #forget(key: string): void {
    clearTimeout(this.#kept.get(key)?.forgetting);
    this.#kept.delete(key);
  }
}

/** For what someone is waiting for. The search index has workers of its own. */
export const pdfs = new Pdfs();
