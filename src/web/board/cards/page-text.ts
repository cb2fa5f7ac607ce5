import type { DocumentPath } from "../../../model/document.ts";
import { plainText } from "../../../model/page/endings.ts";
import { findSubpath } from "../../../model/page/subpath.ts";
import { transport } from "../../transport.ts";

/** A page, or the part of it that `subpath` names, as it is now. */
export async function readPageText(path: DocumentPath, subpath?: string): Promise<string | undefined> {
  const opened = await transport.request("document.open", { path });
  await transport.request("document.close", { path: opened.path });
  if (opened.kind !== "page") return undefined;
  const text = plainText(opened.text);
  const range = subpath ? findSubpath(text, subpath) : { from: 0, to: text.length };
  return range && text.slice(range.from, range.to);
}
