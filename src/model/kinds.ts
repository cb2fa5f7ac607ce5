import { fileName } from "./document.ts";
import { LIMITS } from "./limits.ts";
import type { Pointer } from "./pointer.ts";

export type DocumentKind = "page" | "board" | "drawing" | "html" | "pdf" | "picture" | "text";

/** What every layer knows of a kind of document. `workspace/kinds/` and the app each have a table beside this one. */
export interface Kind {
  /** What a list calls one. */
  label: string;
  /** In lower case. A new document gets the first, and of two that fit a name the longer counts. */
  endings: string[];
  /** For a kind that is also saved under another kind's ending: that kind, and how to tell by the text. */
  savedAs?: { kind: DocumentKind; test(text: string): boolean };
  /** The parts that a link can name. Without `whole`, a link that names no part is given nothing (P2). */
  parts: Pointer["kind"][];
  /** What a card that names such a file is: a `page` shows its text, and a `file` its name or its media. */
  card: "page" | "file";
  /** It has history up to this size: its changes are shown with their diffs, and can be undone (W9). */
  historyBytes: number;
  /** Whether the person can edit it in the app. */
  editable: boolean;
  /** Where agents' tools write it: `pointed` is only inside what the person has pointed at for that caller (A2). */
  writtenByAgents: "anywhere" | "pointed" | false;
  /** One of our own formats: its links are mended, and git's ignoring it keeps it from neither agents nor history. */
  native: boolean;
  /** Whether it is listed to agents and searched. */
  listed: boolean;
  /** Text in no format of ours. It is opened, searched, edited and guarded as source code. */
  source?: true;
  maxBytes: number;
}

function hasExcalidrawFrontMatter(text: string): boolean {
  const frontMatter = /^\uFEFF?---\r?\n([\s\S]*?)\n---/.exec(text.slice(0, 8192))?.[1];
  return frontMatter !== undefined && /^excalidraw-plugin:/m.test(frontMatter);
}

const SOURCE: Kind = {
  label: "File",
  endings: [],
  parts: ["whole", "section", "passage"],
  card: "file",
  historyBytes: LIMITS.historyBytes,
  editable: true,
  writtenByAgents: "pointed",
  native: false,
  listed: false,
  source: true,
  maxBytes: LIMITS.pageBytes,
};

const READ_ONLY = {
  card: "file",
  historyBytes: LIMITS.historyBytes,
  editable: false,
  writtenByAgents: false,
  native: false,
} as const;

export const KINDS: Record<DocumentKind, Kind> = {
  page: {
    label: "Page",
    endings: [".md", ".markdown"],
    parts: ["whole", "section", "passage"],
    card: "page",
    historyBytes: LIMITS.pageBytes,
    editable: true,
    writtenByAgents: "anywhere",
    native: true,
    listed: true,
    maxBytes: LIMITS.pageBytes,
  },
  board: {
    label: "Board",
    endings: [".canvas"],
    parts: ["cards"],
    card: "file",
    historyBytes: LIMITS.boardBytes,
    editable: true,
    writtenByAgents: "anywhere",
    native: true,
    listed: true,
    maxBytes: LIMITS.boardBytes,
  },
  drawing: {
    ...READ_ONLY,
    label: "Drawing",
    endings: [".excalidraw", ".excalidraw.md"],
    savedAs: { kind: "page", test: hasExcalidrawFrontMatter },
    parts: ["cards"],
    listed: true,
    maxBytes: LIMITS.boardBytes,
  },
  /** A mock-up: a source file that the app also renders. Its elements are passages. */
  html: { ...SOURCE, endings: [".html", ".htm"] },
  pdf: {
    ...READ_ONLY,
    label: "PDF",
    endings: [".pdf"],
    parts: ["whole", "region"],
    listed: true,
    maxBytes: LIMITS.pdfBytes,
  },
  /** The formats that the daemon can cut. An SVG is source, and is only shown as a picture. */
  picture: {
    ...READ_ONLY,
    label: "Picture",
    endings: [".png", ".apng", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".bmp"],
    parts: ["whole", "region"],
    listed: false,
    maxBytes: LIMITS.pictureBytes,
  },
  /** Any other file. */
  text: SOURCE,
};

const ALL = Object.keys(KINDS) as DocumentKind[];
const KIND_OF_ENDING = new Map(ALL.flatMap((kind) => KINDS[kind].endings.map((ending) => [ending, kind])));
const ENDING = new RegExp(`(?:${[...KIND_OF_ENDING.keys()].join("|").replaceAll(".", "\\.")})$`, "i");

export const kindOfPath = (path: string): DocumentKind =>
  KIND_OF_ENDING.get(ENDING.exec(path)?.[0].toLowerCase() ?? "") ?? "text";

/** The final word, which may need the text. It is asked for only then. */
export function kindOf(path: string, text: () => string): DocumentKind {
  const named = kindOfPath(path);
  return ALL.find((kind) => KINDS[kind].savedAs?.kind === named && KINDS[kind].savedAs.test(text())) ?? named;
}

/** The file's name, without its ending if it is one of the listed documents. A PDF often has its source's name. */
export const documentName = (path: string): string =>
  isDocument(path) && kindOfPath(path) !== "pdf" ? fileName(path).replace(ENDING, "") : fileName(path);

/** The name that a new document of this kind gets. */
export const withEnding = (name: string, kind: DocumentKind): string =>
  kindOfPath(name) === kind ? name : name + (KINDS[kind].endings[0] ?? "");

/** Whether it is looked at and not read as text, whatever its bytes happen to be. */
export const hasRegions = (path: string): boolean => KINDS[kindOfPath(path)].parts.includes("region");

export const isNative = (path: string): boolean => KINDS[kindOfPath(path)].native;

export const isDocument = (path: string): boolean => KINDS[kindOfPath(path)].listed;
