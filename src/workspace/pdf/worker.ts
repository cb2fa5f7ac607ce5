import { parentPort } from "node:worker_threads";
import { type Box, overlapOf } from "../../model/board/geometry.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { type PageShape, pdfProblem } from "../../model/pdf.ts";
import type { OnDisk } from "../disk/disk.ts";
import type { Outcome } from "../job-thread.ts";
import type { Job, PageText, RegionText } from "./job.ts";
import { damagedPage, OpenPdf, type Page } from "./open-pdf.ts";
import { pictureOf } from "./page-picture.ts";
import { textIn } from "./page-text.ts";
import { isOutOfMemory, pdfium } from "./pdfium.ts";

const MOST_OPEN = 4;

/** The one that was used last is at the end. */
const opened = new Map<string, OpenPdf>();

function open(file: OnDisk): OpenPdf {
  const key = JSON.stringify(file);
  const pdf = opened.get(key) ?? new OpenPdf(file);
  opened.delete(key);
  opened.set(key, pdf);
  for (const [oldest, other] of [...opened].slice(0, -MOST_OPEN)) {
    other.close();
    opened.delete(oldest);
  }
  return pdf;
}

/** As much of the box as is on the page. */
function boxOn({ width, height }: Page, box?: Box): Box {
  const sheet = { x: 0, y: 0, width, height };
  const shared = box ? overlapOf(sheet, box) : sheet;
  if (shared) return shared;
  const size = `${Math.round(width)} × ${Math.round(height)}`;
  throw new Refusal("POINTER_GONE", `That region lies outside the page, which is ${size} points.`);
}

function resultOf(pdf: OpenPdf, job: Job): number | PageShape | PageText | RegionText | Uint8Array {
  if (job.kind === "count") return pdf.pageCount;
  return pdf.withPage(job.region.page, (page) => {
    const { width, height, handle } = page;
    if (job.kind === "shape") return { width, height, rotation: 90 * pdfium.FPDFPage_GetRotation(handle) };
    const box = boxOn(page, job.region.box);
    if (job.kind === "picture") return pictureOf(page, box, job.edge);
    if (job.kind === "page") return textIn(page, box);
    return { ...textIn(page, box, { audits: true }), width, height, pageCount: pdf.pageCount };
  });
}

function perform(job: Job): Outcome {
  let pdf: OpenPdf | undefined;
  try {
    pdf = open(job.file);
    const value = resultOf(pdf, job);
    // It may also go on without what it had no room for.
    if (isOutOfMemory) throw pdfProblem("too-heavy");
    pdf.checkUnchanged();
    return { value };
  } catch (error) {
    if (isOutOfMemory) return { failure: toFailure(pdfProblem("too-heavy")) };
    if (error instanceof WebAssembly.RuntimeError)
      return { failure: toFailure(pdf && "region" in job ? damagedPage(job.region.page) : pdfProblem("damaged")) };
    return { failure: toFailure(error), isSound: error instanceof Refusal };
  }
}

parentPort?.on("message", (job: Job) => parentPort?.postMessage(perform(job)));
