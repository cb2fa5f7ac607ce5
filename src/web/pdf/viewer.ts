// First, since the viewer takes the library from a global that this sets.
import { loadPdf } from "./library.ts";
import "pdfjs-dist/legacy/web/pdf_viewer.css";
import {
  EventBus,
  FindState,
  PDFFindController,
  PDFLinkService,
  PDFViewer,
} from "pdfjs-dist/legacy/web/pdf_viewer.mjs";
import { createStore } from "zustand";
import type { Box, Size } from "../../model/board/geometry.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { type PageRegion, type PageShape, pdfProblem } from "../../model/pdf.ts";

/** A page that is in sight. */
export interface Sheet {
  page: number;
  /** In the scroller's pixels. */
  place: Box;
  /** In a region's points. */
  size: Size;
}

export interface ViewerState {
  page: number;
  /** 0 until the PDF is open. */
  pageCount: number;
  sheets: Sheet[];
  /** Pages that have turned out to have no text. */
  textless: ReadonlySet<number>;
  /** Pages that the daemon turns or crops otherwise, so that a box on one would give an agent other words (P1). */
  ambiguous: ReadonlySet<number>;
  matches?: { current: number; total: number; isPending: boolean };
  problem?: string;
}

/** Form fields are drawn with their values, and take no input: the file is never changed. */
const ANNOTATIONS = { drawn: 1, noEditor: -1 };
const NEW_TAB = 2;
/** pdf.js goes through all of a file whose table of contents is broken, which can take minutes. */
const PATIENCE_MS = 10_000;
const SLOW = "It is large and may be damaged. It will appear here if it can still be read.";
/** Room above a region that is scrolled to, in pixels. */
const REVEAL_MARGIN = 80;

function problemOf(error: unknown): string {
  const { name, status } = Object(error);
  if (error instanceof Refusal || status !== undefined) return toFailure(error).message;
  return pdfProblem(name === "PasswordException" ? "locked" : "damaged").message;
}

/** pdf.js's own viewer, which draws only the pages in sight, with their text for selecting and finding. */
export class Viewer {
  readonly store = createStore<ViewerState>(() => ({
    page: 1,
    pageCount: 0,
    sheets: [],
    textless: new Set(),
    ambiguous: new Set(),
  }));
  readonly scroller: HTMLDivElement;
  readonly #events = new EventBus();
  readonly #links = new PDFLinkService({
    eventBus: this.#events,
    externalLinkTarget: NEW_TAB,
    ignoreDestinationZoom: true,
  });
  readonly #pages: PDFViewer;
  readonly #life = new AbortController();
  #loading: ReturnType<typeof loadPdf> | undefined;
  #measure: ((page: number) => Promise<PageShape>) | undefined;
  /** Kept over a new version of the file. */
  #view = { scale: "auto", top: 0, left: 0 };

  constructor(scroller: HTMLDivElement) {
    const eventBus = this.#events;
    const { setState } = this.store;
    this.scroller = scroller;
    const options = {
      container: scroller,
      eventBus,
      linkService: this.#links,
      findController: new PDFFindController({ eventBus, linkService: this.#links }),
      annotationMode: ANNOTATIONS.drawn,
      annotationEditorMode: ANNOTATIONS.noEditor,
      removePageBorders: true,
      abortSignal: this.#life.signal,
    };
    this.#pages = new PDFViewer(options);
    this.#links.setViewer(this.#pages);

    eventBus.on("pagesinit", () => {
      this.#pages.currentScaleValue = this.#view.scale;
      scroller.scrollTo(this.#view);
      setState({ pageCount: this.#pages.pagesCount, page: this.#pages.currentPageNumber });
    });
    eventBus.on("pagechanging", ({ pageNumber }: { pageNumber: number }) => setState({ page: pageNumber }));
    for (const name of ["updateviewarea", "pagerender"]) eventBus.on(name, () => setState({ sheets: this.#inSight() }));
    eventBus.on("textlayerrendered", ({ pageNumber: page }: { pageNumber: number }) => {
      void this.#compare(page);
      if (!this.textLayerOf(page)?.textContent?.trim())
        setState(({ textless }) => ({ textless: new Set(textless).add(page) }));
    });
    for (const name of ["updatefindmatchescount", "updatefindcontrolstate"])
      eventBus.on(name, (found: { state?: number; matchesCount: { current: number; total: number } }) =>
        setState({ matches: { ...found.matchesCount, isPending: found.state === FindState.PENDING } }),
      );

    const sizes = new ResizeObserver(() => {
      if (this.#isOpen && Number.isNaN(Number(this.#pages.currentScaleValue))) this.fit(this.#pages.currentScaleValue);
      this.#pages.update();
    });
    sizes.observe(scroller);
    this.#life.signal.addEventListener("abort", () => sizes.disconnect());
    scroller.addEventListener("wheel", (event) => this.#pinch(event), { passive: false, signal: this.#life.signal });
  }

  get #isOpen(): boolean {
    return this.store.getState().pageCount > 0;
  }

  /** `measure` gives a page as the daemon reads it. */
  async open(url: string, measure: (page: number) => Promise<PageShape>): Promise<void> {
    this.#unload();
    this.#measure = measure;
    const loading = loadPdf(url);
    this.#loading = loading;
    const patience = setTimeout(() => this.#loading === loading && this.store.setState({ problem: SLOW }), PATIENCE_MS);
    try {
      const pdf = await loading.promise;
      if (pdf.numPages > LIMITS.pdfPages) throw pdfProblem("too-long");
      await pdf.getPage(1);
      if (this.#loading !== loading) return;
      this.#pages.setDocument(pdf);
      this.#links.setDocument(pdf);
    } catch (error) {
      if (this.#loading === loading) this.store.setState({ problem: problemOf(error) });
    } finally {
      clearTimeout(patience);
    }
  }

  close(): void {
    this.#unload();
    this.#life.abort();
  }

  zoomIn = (): void => this.#pages.increaseScale();
  zoomOut = (): void => this.#pages.decreaseScale();

  fit(scale = "page-width"): void {
    this.#pages.currentScaleValue = scale;
  }

  show({ page, box }: PageRegion): void {
    if (page < 1 || page > this.#pages.pagesCount) return;
    this.#pages.currentPageNumber = page;
    const { place, size } = this.sheetOf(page);
    if (box) this.scroller.scrollTop = place.y + (box.y * place.height) / size.height - REVEAL_MARGIN;
  }

  /** With `step`, goes on to the next match or back to the last. An empty query takes the highlights away. */
  find(query: string, step?: 1 | -1): void {
    const type = step ? "again" : "";
    this.#events.dispatch("find", { source: this, type, query, highlightAll: true, findPrevious: step === -1 });
  }

  textLayerOf(page: number): HTMLElement | undefined {
    return this.#pages.getPageView(page - 1)?.textLayer?.div;
  }

  sheetOf(page: number): Sheet {
    const { div, viewport } = this.#pages.getPageView(page - 1);
    // A region counts in the PDF's own units, even where a poster says that they are larger than points.
    const pixelsPerPoint = viewport.scale * viewport.userUnit;
    return {
      page,
      place: { x: div.offsetLeft, y: div.offsetTop, width: div.offsetWidth, height: div.offsetHeight },
      size: { width: viewport.width / pixelsPerPoint, height: viewport.height / pixelsPerPoint },
    };
  }

  async #compare(page: number): Promise<void> {
    const loading = this.#loading;
    // Of a page that the daemon cannot read, an agent gets nothing.
    const theirs = await this.#measure?.(page).catch(() => undefined);
    if (!theirs || this.#loading !== loading) return;
    const { width, height } = this.sheetOf(page).size;
    const isSameSize = Math.abs(width - theirs.width) < 1 && Math.abs(height - theirs.height) < 1;
    if (!isSameSize || this.#pages.getPageView(page - 1).viewport.rotation !== theirs.rotation)
      this.store.setState(({ ambiguous }) => ({ ambiguous: new Set(ambiguous).add(page) }));
  }

  #inSight(): Sheet[] {
    const { ids = [] } = this.#pages._getVisiblePages() as { ids?: Set<number> };
    return [...ids].map((page) => this.sheetOf(page));
  }

  #pinch(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.scroller.getBoundingClientRect();
    const scaleFactor = Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100);
    this.#pages.updateScale({ scaleFactor, origin: [event.clientX - left, event.clientY - top], drawingDelay: 200 });
  }

  #unload(): void {
    const { scrollTop: top, scrollLeft: left } = this.scroller;
    if (this.#isOpen) this.#view = { scale: this.#pages.currentScaleValue, top, left };
    // Its types leave out that null closes the document.
    this.#pages.setDocument(null as never);
    this.#links.setDocument(null);
    void this.#loading?.destroy();
    this.#loading = undefined;
    this.store.setState(this.store.getInitialState(), true);
  }
}
