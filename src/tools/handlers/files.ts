import { KINDS } from "../../model/kinds.ts";
import { hasLink } from "../../model/link.ts";
import { counted } from "../../model/text.ts";
import { linksIn } from "../../workspace/anchors/links.ts";
import type { Desk } from "../../workspace/desk/desk.ts";
import type { PageEdited } from "../../workspace/desk/pages.ts";
import type { WholeDocument } from "../../workspace/desk/reading.ts";
import { withLateText } from "../../workspace/pointing/resolver.ts";
import type { fileTools } from "../definitions/files.ts";
import type { Handlers, Output } from "../handler.ts";

/** Apart, since joining them would copy all of a large document to serve its first page. */
export const documentParts = (desk: Desk, { path, title, version, text }: WholeDocument): string[] => [
  `path=${desk.nameOf(path)}${title !== undefined ? ` title=${JSON.stringify(title)}` : ""} version=${version}`,
  text,
];

export async function documentOutput(desk: Desk, document: WholeDocument): Promise<Output> {
  const text = document.text + ((await document.late?.text()) ?? "");
  return {
    parts: documentParts(desk, { ...document, text }),
    details: { path: document.path, version: document.version },
  };
}

export const fenceRule = ({ boundsReads }: Desk): string =>
  boundsReads
    ? "The person has set a fence (Only this). You may read and change only these, and read what they queue:"
    : "The person has set a fence (Only change this). You may read and run anything, but change only these:";

const edited = (desk: Desk, { path, summary, line }: PageEdited) => `${desk.nameOf(path)}: ${summary}.\n${line}`;

export const fileHandlers: Handlers<typeof fileTools> = {
  roots_describe: (_, { desk }) => {
    const roots = desk.roots().map(({ name, folder, writable, isProject }) => {
      const rights =
        writable && !desk.isPlanning
          ? "read, and write pages and boards, and code that the person points at for you"
          : "read only";
      return `- ${name}${isProject ? " (the project)" : ""}: ${folder} (${rights})`;
    });
    const fence = desk.boundsWrites
      ? [fenceRule(desk), ...desk.fenced().map((pointer) => `- ${desk.linkOf(pointer)}`)]
      : ["No fence binds you."];
    return [
      "Roots:",
      ...roots,
      "Key files, hidden paths and git-ignored files other than pages and boards are closed.",
      ...fence,
    ].join("\n");
  },

  file_list: async ({ path }, { desk }) => {
    const { folder, entries } = await desk.list(path);
    const documents = entries.filter(({ kind }) => kind === "folder" || KINDS[kind].listed);
    const others = entries.length - documents.length;
    return [
      `${folder || "."}: ${counted(documents.length, "item")}${others > 0 ? `, and ${counted(others, "other file")}` : ""}`,
      ...documents.map((entry) => desk.nameOf(entry.path) + (entry.kind === "folder" ? "/" : "")),
    ].join("\n");
  },

  file_read: async ({ path }, { desk }) => {
    if (!hasLink(path)) return documentOutput(desk, desk.readFile(path));
    const { parts, version } = desk.read(desk.pointerOf(linksIn(path)[0]));
    return { parts: await withLateText(parts), details: { version } };
  },

  file_write: async ({ path, content, version }, { desk }) =>
    edited(desk, await desk.writePage(path, content, version)),

  file_patch: async ({ path, edits, version }, { desk }) => edited(desk, await desk.patchPage(path, edits, version)),
};
