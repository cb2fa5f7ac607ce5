import type { Root } from "../document.ts";
import { flag, path, takes, text } from "./request.ts";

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

export const PROJECT_REQUESTS = {
  "project.info": takes().gives<ProjectInfo & { version: string; drawer: boolean }>(),
  "roots.allow": takes({ folder: path, writable: flag }).gives<Root>(),
  "roots.remove": takes({ folder: path }),
  "notice.dismiss": takes({ id: text }),
};

export interface ProjectEvents {
  "project.changed": ProjectInfo;
}
