import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import type { Size } from "../../model/board/geometry.ts";
import { orNothing, Refusal, systemReason } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { pdfProblem } from "../../model/pdf.ts";
import { counted } from "../../model/text.ts";
import { fileStamp, type OnDisk } from "../disk/disk.ts";
import { bytesAt, free, malloc, pdfium, runtime } from "./pdfium.ts";

/** With its size as it is shown: cropped and turned. */
export interface Page extends Size {
  handle: number;
  /** Of the PDF's form, which draws its fields and knows their values. */
  form: number;
}

/** PDFium's errors for a password, and for a way of locking that it does not know. */
const LOCKED = [4, 5];

/** PDFium asks for the bytes that it needs, so a large file costs only what is read of it. */
const readBlock = runtime.addFunction(
  (descriptor: number, position: number, address: number, length: number) =>
    Number(orNothing(() => readSync(descriptor, bytesAt(address, length), 0, length, position)) === length),
  "iiiii",
);

function openFile({ real, stamp }: OnDisk): { descriptor: number; size: number } {
  let descriptor: number;
  try {
    // It was a plain file, but may since have become a symlink or a pipe.
    descriptor = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    throw new Refusal("UNREADABLE", `The PDF cannot be read (${systemReason(error)}).`);
  }
  const stats = fstatSync(descriptor, { bigint: true });
  if (fileStamp(stats) === stamp) return { descriptor, size: Number(stats.size) };
  closeSync(descriptor);
  throw changed();
}

const changed = () => new Refusal("CONFLICT", "The PDF changed while it was being read.", "Read it again.");

export const damagedPage = (number: number): Refusal =>
  new Refusal("UNREADABLE", `Page ${number} of the PDF is damaged.`);

/** One version of a PDF. Nothing is ever written to its file. */
export class OpenPdf {
  readonly pageCount: number;
  readonly #stamp: string;
  readonly #descriptor: number;
  readonly #access = malloc(12);
  readonly #handle: number;
  readonly #formInfo = pdfium.PDFiumExt_OpenFormFillInfo();
  readonly #form: number;

  constructor(file: OnDisk) {
    const { descriptor, size } = openFile(file);
    [this.#stamp, this.#descriptor] = [file.stamp, descriptor];
    for (const [index, field] of [size, readBlock, descriptor].entries())
      runtime.setValue(this.#access + 4 * index, field, "i32");
    this.#handle = pdfium.FPDF_LoadCustomDocument(this.#access, "");
    const isLocked = !this.#handle && LOCKED.includes(pdfium.FPDF_GetLastError());
    this.#form = this.#handle && pdfium.PDFiumExt_InitFormFillEnvironment(this.#handle, this.#formInfo);
    this.pageCount = pdfium.FPDF_GetPageCount(this.#handle);
    if (this.pageCount > 0 && this.pageCount <= LIMITS.pdfPages) return;
    this.close();
    throw pdfProblem(isLocked ? "locked" : this.pageCount > 0 ? "too-long" : "damaged");
  }

  close(): void {
    pdfium.PDFiumExt_ExitFormFillEnvironment(this.#form);
    pdfium.PDFiumExt_CloseFormFillInfo(this.#formInfo);
    pdfium.FPDF_CloseDocument(this.#handle);
    free(this.#access);
    closeSync(this.#descriptor);
  }

  /** Refuses if the file has been written to, since what was read may then be of another version (P9). */
  checkUnchanged(): void {
    if (fileStamp(fstatSync(this.#descriptor, { bigint: true })) !== this.#stamp) throw changed();
  }

  withPage<T>(number: number, use: (page: Page) => T): T {
    if (number > this.pageCount)
      throw new Refusal("POINTER_GONE", `The PDF has ${counted(this.pageCount, "page")}, so no page ${number}.`);
    const handle = pdfium.FPDF_LoadPage(this.#handle, number - 1);
    if (!handle) throw damagedPage(number);
    const form = this.#form;
    pdfium.FORM_OnAfterLoadPage(handle, form);
    try {
      const [width, height] = [pdfium.FPDF_GetPageWidthF(handle), pdfium.FPDF_GetPageHeightF(handle)];
      if (!(width > 0 && height > 0)) throw damagedPage(number);
      return use({ handle, form, width, height });
    } finally {
      pdfium.FORM_OnBeforeClosePage(handle, form);
      pdfium.FPDF_ClosePage(handle);
    }
  }
}
