import { Facet } from "@codemirror/state";
import type { DocumentPath } from "../../../model/document.ts";

/** The document that an editor's relative links start from. */
export const documentPath = Facet.define<DocumentPath, DocumentPath>({ combine: ([path]) => path ?? "" });
