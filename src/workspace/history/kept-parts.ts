import type { Version } from "../../model/document.ts";
import type { Range } from "../../model/text.ts";
import type { Records } from "../state/records.ts";

/** What the person kept of the text that a step left. */
export interface KeptPart {
  step: number;
  version: Version | null;
  ranges: Range[];
}

const SCOPE = "kept-parts";

/**
 * What is kept is marked on the groups of hunks that made it. Where later steps have blended those groups with others,
 * no marks say exactly that, and the places are stored here.
 */
export const keptParts = (records: Records, document: number): KeptPart[] => records.get(SCOPE, `${document}`) ?? [];

export function setKeptParts(records: Records, document: number, parts: KeptPart[]): void {
  if (parts.length > 0) records.set(SCOPE, `${document}`, parts);
  else records.delete(SCOPE, `${document}`);
}
