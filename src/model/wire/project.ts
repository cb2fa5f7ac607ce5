import type { Root } from "../document.ts";

/** Something about the project that the person must be told, such as damaged state or too few watches. */
export interface Notice {
  id: string;
  message: string;
}

export interface ProjectInfo {
  id: string;
  /** The project first. */
  roots: Root[];
  notices: Notice[];
}

export interface ProjectRequests {
  "project.info"(params: object): ProjectInfo & { version: string; drawer: boolean };
  "roots.allow"(params: { folder: string; writable: boolean }): Root;
  "roots.remove"(params: { folder: string }): void;
  "notice.dismiss"(params: { id: string }): void;
}

export interface ProjectEvents {
  "project.changed": ProjectInfo;
}
