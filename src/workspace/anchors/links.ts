import type { DocumentPath, Version } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { parseJson } from "../../model/json/parse.ts";
import { isDocument } from "../../model/kinds.ts";
import { findLinks, parseAddress, pointerAt } from "../../model/link.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Access } from "../access/access.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Documents } from "../documents/documents.ts";
import type { ChangeLog } from "../log/log.ts";

interface Parts {
  access: Access;
  documents: Documents;
  log: ChangeLog;
}

const CONFIG = ".onlythis/config.json";
export const MOST_LINKS = 100;

function configuredPath({ access, documents }: Parts, id: string): string | undefined {
  const config = documents.find(access.locate(CONFIG, { agent: false }).path);
  const parsed = config?.plain.trim() ? (parseJson(config.plain, CONFIG) as { documents?: object } | null) : undefined;
  const path: unknown = Object.getOwnPropertyDescriptor(parsed?.documents ?? {}, id)?.value;
  if (path === undefined || typeof path === "string") return path;
  throw new Refusal("INVALID", `In ${CONFIG}, the entry "${id}" of "documents" must be a path.`);
}

function mindrawPointer(parts: Parts, link: string): Pointer {
  const query = URL.parse(link)?.searchParams;
  const [id, element] = [query?.get("documentId"), query?.get("elementId")];
  if (!element)
    throw new Refusal(
      "FRAME_SCOPE_UNAVAILABLE",
      "The link has no elementId, so nothing was read.",
      "Ask the person to copy the link of a frame.",
    );
  if (!id) throw new Refusal("INVALID", "The link has no documentId.", "Ask the person to copy the link again.");
  const path = configuredPath(parts, id) ?? (isDocument(id) ? id : undefined);
  if (path !== undefined) return { kind: "cards", path, ids: [element] };
  const line = `{"documents": {${JSON.stringify(id)}: "path/to/drawing.excalidraw"}}`;
  throw new Refusal(
    "NOT_FOUND",
    `No drawing has the id ${JSON.stringify(id)}.`,
    `Ask the person to add it to ${CONFIG}: ${line}`,
  );
}

/**
 * A link that was copied before its file was renamed still leads there. If several files have had the name, its version
 * says which is meant; failing that, it means the file that has the name now, or none (P9).
 */
export function followMoves({ access, documents, log }: Parts, linked: DocumentPath, version?: Version | null) {
  const given = unlessRefused(() => access.locate(linked, { agent: false }).path);
  if (given === undefined) return undefined;
  documents.noticeMoves(given);
  const hadVersion = (path?: DocumentPath) => {
    const head = version && path !== undefined ? log.heads.at(path) : undefined;
    return head && version && (head.version === version || log.steps.leaving(head.id, version) !== undefined);
  };
  const isTaken = documents.exists(given);
  if (isTaken && (!version || hadVersion(given))) return given;
  for (const path of log.steps.movedTo(given)) if (path !== undefined) documents.noticeMoves(path);
  const wasThere = (path?: DocumentPath) => path === undefined || log.heads.at(path) || documents.exists(path);
  const holders = [...new Set([given, ...log.steps.movedTo(given)])].filter(wasThere);
  const [path, ...others] = holders.some(hadVersion) ? holders.filter(hadVersion) : holders;
  if (path !== undefined && others.length === 0 && !isInTrash(path) && documents.exists(path)) return path;
  return isTaken ? given : undefined;
}

export function pointerOf(parts: Parts, link: string): Pointer {
  if (/^mindraw:/i.test(link)) {
    const pointer = mindrawPointer(parts, link);
    return { ...pointer, path: followMoves(parts, pointer.path) ?? pointer.path };
  }
  const address = parseAddress(link, parts.access.roots());
  // They were removed from the file that had this name then.
  if (address.fragment?.startsWith("removed=")) return pointerAt(address);
  const path = followMoves(parts, address.path, new URLSearchParams(address.query).get("v"));
  if (path === undefined) return pointerAt(address);
  // A drawing may be saved under a page's name, which only its content shows.
  return (
    unlessRefused(() => pointerAt({ ...address, path })) ??
    pointerAt({ ...address, path }, unlessRefused(() => parts.documents.find(path))?.kind)
  );
}

/** At least one. */
export function linksIn(text: string): [string, ...string[]] {
  const [first, ...rest] = findLinks(text);
  if (!first)
    throw new Refusal(
      "INVALID",
      "The text holds no onlythis:// or mindraw:// link.",
      "Pass the link as the person gave it.",
    );
  if (rest.length >= MOST_LINKS) throw new Refusal("TOO_LARGE", `One call reads at most ${MOST_LINKS} links.`);
  return [first, ...rest];
}
