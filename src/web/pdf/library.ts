// The builds for older browsers too: the others need what only the last few months' have.
import { GlobalWorkerOptions, getDocument, version } from "pdfjs-dist/legacy/build/pdf.mjs";
import workerSrc from "pdfjs-dist/legacy/build/pdf.worker.min.mjs?url";

GlobalWorkerOptions.workerSrc = workerSrc;

/** Where `scripts/build/pdf-data.ts` puts what pdf.js fetches when a PDF needs it. */
const DATA = new URL(`/assets/pdfjs-${version}/`, location.href).href;

/** It fetches only the parts that it shows, so a huge file opens as soon as a small one. */
export const loadPdf = (url: string) =>
  getDocument({
    url,
    disableAutoFetch: true,
    disableStream: true,
    rangeChunkSize: 2 ** 19,
    cMapUrl: `${DATA}cmaps/`,
    standardFontDataUrl: `${DATA}standard_fonts/`,
    wasmUrl: `${DATA}wasm/`,
    // Our policy lets no page compile code (A5), so scans are decoded by the JavaScript beside the WebAssembly.
    useWasm: false,
    verbosity: 0,
  });
