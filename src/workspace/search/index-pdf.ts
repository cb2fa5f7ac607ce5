import { LIMITS } from "../../model/limits.ts";
import { fileStamp, stampOf } from "../disk/disk.ts";
import { reachableStats } from "../disk/paths.ts";
import { pdfPassages } from "../kinds/pdf.ts";
import { Pdfs } from "../pdf/pdfs.ts";
import type { Update } from "./index-jobs.ts";
import type { IndexThread } from "./index-thread.ts";

/** Neither the index's worker nor the one that agents wait for, so a PDF that takes long holds up only the next one. */
const reader = new Pdfs();

/** The index keeps what could not be read of it, so that every answer can say so. */
export async function indexPdf(thread: IndexThread, { path, real, force }: Update): Promise<void> {
  const stats = real === undefined ? undefined : reachableStats(real);
  if (!real || !stats) return void (await thread.ask("update", { updates: [{ path }], isLast: true }));
  const stamp = stampOf(stats);
  if (!force && stamp && stamp === (await thread.ask("stampOf", path))) return;
  const isReadable = stats.isFile() && stats.size <= LIMITS.pdfBytes;
  const file = { real, stamp: fileStamp(stats) };
  const read = isReadable ? await pdfPassages(path, file, reader) : { passages: [], unread: {} };
  // A file that was saved meanwhile has been queued again, and may be in the index already.
  const now = reachableStats(real);
  if (now && fileStamp(now) === file.stamp) await thread.ask("put", { path, stamp: stamp ?? "", ...read });
}
