import { createStore } from "zustand";
import type { Box, Point } from "../../model/board/geometry.ts";
import type { DocumentPath } from "../../model/document.ts";
import type { Base } from "../../model/page/rebase.ts";
import { type PassagePointer, passageOf } from "../../model/pointer.ts";
import type { Range } from "../../model/text.ts";
import type { LocalFiles } from "./local-files.ts";
import type { Prepared } from "./prepare/prepare.ts";
import { type Found, found, type Orders, type Report, report } from "./protocol.ts";
import { isLocal } from "./urls.ts";

const ANSWER_MS = 15_000;
const LATE_MS = 5000;
const MOST_STOPPED = 100;

/** Something that the mock-up tried as it ran. */
export type Stopped = Extract<Report, { type: "refused" | "stopped" | "left" | "said" }>;

/** A hundred pictures from one host are one thing to allow, and must not crowd out the rest. */
function keyOf(stopped: Stopped): string {
  const host = stopped.type === "refused" && URL.parse(stopped.url)?.host;
  return JSON.stringify(host && host !== location.host ? { ...stopped, url: host } : stopped);
}

/** An element that the frame has named and the source bears out. */
export interface Picked extends Pick<Found, "handle" | "made" | "box"> {
  /** The source's element, also where `made` says that it is only an ancestor. */
  tag: string;
  pointer: PassagePointer;
}

export interface Rendering extends Prepared {
  path: DocumentPath;
  base: Base;
  hosts: string[];
  allowed: DocumentPath[] | null;
  files: LocalFiles;
}

/** One version of a mock-up in its frame. All that comes out of the frame passes through here, as data (A5). */
export class Sandbox {
  readonly id = crypto.randomUUID();
  readonly rendering: Rendering;
  readonly state = createStore(() => ({
    /** How often its document has loaded, since a script may load it again. */
    loads: 0,
    isLate: false,
    hasLeft: false,
    /** Of its page. Until it has loaded, that of the version before, so that a reload does not flash white. */
    colour: undefined as string | undefined,
    boxes: new Map<number, Box>(),
    stopped: [] as Stopped[],
  }));
  scrolledTo: Point;
  #port: MessagePort | undefined;
  #lastId = 0;
  readonly #waiting = new Map<number, (value: unknown) => void>();

  constructor(rendering: Rendering, before?: Sandbox) {
    this.rendering = rendering;
    this.scrolledTo = before?.scrolledTo ?? { x: 0, y: 0 };
    this.state.setState({ colour: before?.state.getState().colour });
  }

  get address(): string {
    return `/mock-up?${new URLSearchParams(this.rendering.hosts.map((host) => ["host", host]))}`;
  }

  /** For the outer frame, which shows `address`. */
  readonly attach = (frame: HTMLIFrameElement | null) => {
    if (!frame) return;
    const listening = new AbortController();
    const { signal } = listening;
    frame.addEventListener("load", () => frame.contentWindow?.postMessage(this.rendering.html, "*"), { signal });
    const hear = ({ source, data, ports: [port] }: MessageEvent) => {
      const outer = frame.contentWindow;
      if (source === outer) this.#receive(data);
      else if (port && outer?.length && source === outer[0]) {
        this.#port?.close();
        this.#port = Object.assign(port, { onmessage: ({ data }: MessageEvent) => this.#receive(data) });
      }
    };
    window.addEventListener("message", hear, { signal });
    const timer = setTimeout(() => this.state.setState(({ loads }) => ({ isLate: loads === 0 })), LATE_MS);
    return () => {
      clearTimeout(timer);
      listening.abort();
      this.#port?.close();
      this.#port = undefined;
      for (const answer of this.#waiting.values()) answer(undefined);
    };
  };

  #receive(data: unknown): void {
    const { data: message } = report.safeParse(data);
    if (!message) return;
    const { state } = this;
    if (message.type === "answer") this.#waiting.get(message.id)?.(message.value);
    else if (message.type === "boxes") state.setState({ boxes: new Map(message.boxes) });
    else if (message.type === "scrolled") this.scrolledTo = { x: message.x, y: message.y };
    else if (message.type === "wants") void this.#giveImage(message.url);
    else if (message.type === "loaded") {
      void this.ask("scrollTo", this.scrolledTo);
      state.setState(({ loads }) => ({ loads: loads + 1, isLate: false, hasLeft: false, colour: message.colour }));
    } else {
      const { stopped, hasLeft } = state.getState();
      const isNew = stopped.length < MOST_STOPPED && !stopped.some((each) => keyOf(each) === keyOf(message));
      if (message.type === "left" && !hasLeft) state.setState({ hasLeft: true });
      if (isNew) state.setState({ stopped: [...stopped, message] });
    }
  }

  async #giveImage(url: string): Promise<void> {
    const { files, path } = this.rendering;
    const file = isLocal(url) ? await files.load(path, url, "media") : undefined;
    if (file) await this.ask("giveImage", url, await file.dataUrl());
    // The list of what is withheld has grown.
    else this.state.setState(({ stopped }) => ({ stopped: [...stopped] }));
  }

  /** Undefined if the frame goes, or does not answer. */
  ask<Name extends keyof Orders>(name: Name, ...args: Parameters<Orders[Name]>): Promise<unknown> {
    if (!this.#port) return Promise.resolve(undefined);
    const id = ++this.#lastId;
    const { promise, resolve } = Promise.withResolvers();
    const timer = setTimeout(resolve, ANSWER_MS);
    this.#waiting.set(id, resolve);
    this.#port.postMessage({ id, name, args });
    return promise.finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(id);
    });
  }

  /** The passage comes from our own reading of the source. The frame only chooses among its elements. */
  async pick<Name extends "at" | "beside" | "find">(
    name: Name,
    ...args: Parameters<Orders[Name]>
  ): Promise<Picked | undefined> {
    const { data } = found.safeParse(await this.ask(name, ...args));
    const { path, base, elements, allowed } = this.rendering;
    const element = data && elements[data.source.index];
    if (!element || element.shownAs !== data.source.tag) return undefined;
    const { handle, made, box } = data;
    if (made === undefined ? handle !== data.source.index : !allowed) return undefined;
    const pointer = passageOf(path, base.version, base.plain, element);
    return { handle, box, made: made?.replace(/[\s\p{C}]+/gu, " "), tag: element.tag, pointer };
  }

  /** The innermost element whose passage holds the range. Children are listed first. */
  around(range: Range): { handle: number; isExact: boolean } | undefined {
    const { elements } = this.rendering;
    const handle = elements.findIndex(({ from, to }) => from <= range.from && range.to <= to);
    const element = elements[handle];
    if (!element) return undefined;
    return { handle, isExact: element.from === range.from && element.to === range.to };
  }
}
