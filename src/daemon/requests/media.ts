import { Refusal, toFailure, unlessRefused } from "../../model/errors.ts";
import { forPerson } from "../../model/pointer.ts";
import { countLineBreaks, lineStart } from "../../model/text.ts";
import type { MEDIA_REQUESTS, Reference } from "../../model/wire/files.ts";
import { reachableStats } from "../../workspace/disk/paths.ts";
import { pageShape } from "../../workspace/kinds/pdf.ts";
import { pictureHeader } from "../../workspace/kinds/picture.ts";
import {
  DEFAULT_VAULT_SETTINGS,
  readVaultSettings,
  settingsFileOf,
  vaultFolderOf,
} from "../../workspace/media/vault.ts";
import { mediaUrl } from "../project/tokens.ts";
import { gatedPath } from "./documents.ts";
import type { Handlers, RequestContext, Tab } from "./handler.ts";

/** Watches cost kernel memory. A tab asks again for all that it shows, so the oldest are the ones out of sight. */
const WATCHES_PER_TAB = 2000;

const watchesOf = new WeakMap<Tab, Map<string, () => void>>();

function follow({ workspace, tab }: RequestContext, path: string, real: string): void {
  const watches = watchesOf.get(tab) ?? new Map<string, () => void>();
  if (!watchesOf.has(tab)) {
    watchesOf.set(tab, watches);
    tab.onClose(() => {
      for (const stop of watches.values()) stop();
    });
  }
  const tell = () => workspace.events.emit("media.changed", { paths: [path] }, tab.id);
  const stop = watches.get(real) ?? workspace.tree.watchFile(real, tell);
  watches.delete(real);
  watches.set(real, stop);
  for (const [oldest, stopOldest] of watches) {
    if (watches.size <= WATCHES_PER_TAB) break;
    stopOldest();
    watches.delete(oldest);
  }
}

function referenceTo(absolute: string, context: RequestContext): Reference {
  const { media } = context.workspace;
  const { path, real, mayShow } = media.locate(absolute);
  follow(context, path, real);
  const stats = reachableStats(real);
  if (!stats) return { state: "missing", path };
  if (!mayShow && stats.isFile()) return { state: "needs-grant", path };
  const { mime, size, stamp } = media.fileToServe(path);
  return { state: "ready", path, url: mediaUrl(context.daemon.tokens, path, String(stamp)), mime, size };
}

/** A card shows a few screens of code at most. */
function startOf(text: string): { text: string; more: number } {
  const start = text.slice(0, 30_000).split("\n", 400).join("\n");
  const end =
    start.length === text.length || text[start.length] === "\n" ? start.length : lineStart(text, start.length) - 1;
  const shown = end < 0 ? start.toWellFormed() : text.slice(0, end);
  return { text: shown, more: countLineBreaks(text, shown.length) };
}

export const mediaRequests: Handlers<typeof MEDIA_REQUESTS> = {
  "vault.settings": ({ path }, context) => {
    const vault = vaultFolderOf(context.workspace.access, path);
    if (!vault) return null;
    const file = settingsFileOf(vault);
    follow(context, file, file);
    const { notices } = context.workspace;
    try {
      const settings = readVaultSettings(vault);
      notices.dismiss(file);
      return settings;
    } catch (error) {
      const effect = "This vault's pages show every line break, and take no attachments.";
      notices.raise(file, `${toFailure(error).message} ${effect}`);
      return DEFAULT_VAULT_SETTINGS;
    }
  },
  "card.code": ({ board, ...card }, context) => {
    const { cardFiles, documents } = context.workspace;
    const code = cardFiles.codeOf(board, card);
    const file = code?.file ?? cardFiles.fileOf(board, card);
    if (file) follow(context, file.path, file.real);
    if (!code) return null;
    const { path, real } = code.file;
    if ("loss" in code) {
      const { what, words } = code.loss;
      const version = code.file.isOpen ? unlessRefused(() => documents.find(path))?.version : undefined;
      return words || reachableStats(real) ? { path, version, loss: what, ...startOf(words) } : null;
    }
    const { snapshot, range, lines } = code;
    const text = snapshot.plain.slice(range.from, range.to);
    return { path, version: snapshot.version, lines, ...startOf(lines ? text : text.replace(/\n$/, "")) };
  },
  "media.resolve": ({ from, targets, as }, context) =>
    targets.map((target) => {
      try {
        if (target.includes("\0")) throw new Refusal("INVALID", "That is not a path.");
        return referenceTo(context.workspace.media.target(from, target, as), context);
      } catch (error) {
        if (error instanceof Refusal) return { state: "refused", message: forPerson(toFailure(error)).message };
        throw error;
      }
    }),
  "wikilink.names": ({ from, paths }, { workspace }) =>
    paths.map((path) => workspace.media.wikilinkName(from, path) ?? null),
  "picture.measure": ({ path }, { workspace }) => {
    const snapshot = workspace.documents.read(gatedPath(workspace, path));
    return { ...pictureHeader(snapshot), version: snapshot.version };
  },
  "pdf.measure": ({ path, page }, { workspace }) =>
    pageShape(workspace.documents.read(gatedPath(workspace, path)), page),
  "media.grant": ({ path }, { workspace }) => workspace.media.grant(path),
  "hosts.list": (_, { workspace }) => workspace.media.hosts(),
  "hosts.set": ({ host, accepted }, { workspace }) => workspace.media.setHost(host, accepted),
  "scripts.get": ({ path }, { workspace }) => workspace.media.scriptsOf(path),
  "scripts.set": ({ path, files }, { workspace }) => workspace.media.allowScripts(path, files),
};
