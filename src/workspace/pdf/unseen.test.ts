import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { fileStamp } from "../disk/disk.ts";
import { OpenPdf } from "./open-pdf.ts";
import { textIn } from "./page-text.ts";
import { pdfium } from "./pdfium.ts";
import { makePdf } from "./testing/pdfs.ts";

const LABEL = "BT /F 10 Tf 1 0 0 -1 100 100 Tm (Main Road) Tj ET";
const SHAPE = 2;

/** The page's text, and the work of judging it: the shapes that are drawn, and the pixels of each drawing to a point. */
function judge(drawn) {
  const folder = mkdtempSync(join(tmpdir(), "onlythis-"));
  const real = join(folder, "a.pdf");
  writeFileSync(real, makePdf([{ drawn }]));
  const pdf = new OpenPdf({ real, stamp: fileStamp(statSync(real, { bigint: true })) });
  const work = { shapes: 0, scales: new Set() };
  const [draw, isActive] = [pdfium.FPDF_RenderPageBitmap, pdfium.pdfium.wasmExports.malloc(4)];
  const spy = vi.spyOn(pdfium, "FPDF_RenderPageBitmap").mockImplementation((...drawing) => {
    const [, page, , , across] = drawing;
    for (let index = 0; index < pdfium.FPDFPage_CountObjects(page); index++) {
      const object = pdfium.FPDFPage_GetObject(page, index);
      pdfium.FPDFPageObj_GetIsActive(object, isActive);
      if (pdfium.FPDFPageObj_GetType(object) === SHAPE) work.shapes += pdfium.pdfium.getValue(isActive, "i32");
    }
    work.scales.add(across / 612);
    draw(...drawing);
  });
  onTestFinished(() => {
    spy.mockRestore();
    pdf.close();
    rmSync(folder, { recursive: true });
  });
  return { text: pdf.withPage(1, (page) => textIn(page, { x: 0, y: 0, width: 612, height: 792 }).text), ...work };
}

test("a label that is darker than all the colours under it is judged without a drawing", () => {
  const map = `0.1 0.8 0.8 rg 90 80 50 30 re B 0.9 0.9 0.2 rg 120 80 50 30 re f 0.6 g ${LABEL}`;
  expect(judge(map)).toEqual({ text: "Main Road", shapes: 0, scales: new Set() });
});

test("so is one that is underlined in a table's cell", () => {
  const cell = `0.5 w 90 80 80 30 re S 100 99.5 54 0.6 re f ${LABEL}`;
  expect(judge(cell)).toEqual({ text: "Main Road", shapes: 0, scales: new Set() });
});

test("for a label in doubt, only the shapes under it are drawn, and those once", () => {
  const map = `${"90 80 80 30 re f ".repeat(3)} ${"300 300 9 9 re f ".repeat(50)} 1 g ${LABEL}`;
  expect(judge(map)).toMatchObject({ text: "Main Road", shapes: 3 });
});

test("a rough drawing is enough for a scan whose ink is plain", () => {
  const scan = `q 612 0 0 792 0 0 cm /Scan Do Q 3 Tr ${LABEL}`;
  expect(judge(scan)).toMatchObject({ text: "Main Road", scales: new Set([1]) });
});
