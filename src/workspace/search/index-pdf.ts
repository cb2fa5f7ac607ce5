import { unlessRejected } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { fileStamp, stampOf } from "../disk/disk.ts";
import { reachableStats } from "../disk/paths.ts";
import { pdfPassages } from "../kinds/pdf.ts";
import { Pdfs } from "../pdf/pdfs.ts";
import type { Update } from "./index-jobs.ts";
import type { IndexThread } from "./index-thread.ts";

/** Neither the index's worker nor the one that agents wait for, so a PDF that takes long holds up only the next one. */
const reader = new Pdfs();

/** A PDF that cannot be read has no passages. Opening it shows the person why. */
export async function indexPdf(thread: IndexThread, { path, real, force }: Update): Promise<void> {
  const stats = real === undefined ? undefined : reachableStats(real);
  if (!real || !stats) return void (await thread.ask("update", { updates: [{ path }], isLast: true }));
  const stamp = stampOf(stats);
  if (!force && stamp && stamp === (await thread.ask("stampOf", path))) return;
  const isReadable = stats.isFile() && stats.size <= LIMITS.pdfBytes;
  const passages = isReadable && (await unlessRejected(pdfPassages(path, { real, stamp: fileStamp(stats) }, reader)));
  await thread.ask("put", { path, stamp: stamp ?? "", passages: passages || [] });
}
