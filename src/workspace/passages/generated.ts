import { type DocumentPath, fileName } from "../../model/document.ts";
import { countLineBreaks } from "../../model/text.ts";
import type { ChangedFile } from "../../model/wire/changes.ts";

const LOCK_FILE = /[.-]lock(\.(json|ya?ml|hcl))?$|\.lock(b|file)$|^(npm-shrinkwrap\.json|go\.sum|Package\.resolved)$/i;
const GENERATED_NAME =
  /\.(min\.(js|css)|(js|css)\.map|snap|log|pb\.(go|cc|h)|g\.dart|designer\.cs)$|_pb2(_grpc)?\.pyi?$|[._](generated|gen)\.\w+$/i;
const GENERATED_FOLDER = /(^|\/)(__generated__|node_modules)\//;
const GENERATED_NOTICE = /^\s*(\/\/|\/?\*|#|--|<!--|;).*(@generated\b|\bgenerated\b.*\bdo not (edit|modify))/im;
const NOTICE_LENGTH = 600;

/** Why nobody is likely to read a file's changes, if that is so. */
export function foldedBecause(path: DocumentPath, text: string): ChangedFile["folded"] {
  if (LOCK_FILE.test(fileName(path))) return "Lock file";
  const isGenerated =
    GENERATED_NAME.test(path) || GENERATED_FOLDER.test(path) || GENERATED_NOTICE.test(text.slice(0, NOTICE_LENGTH));
  return isGenerated ? "Generated" : undefined;
}

const MINIFIED_LINE = 500;

/** Such a file would match nearly any query, so search passes it over unless it is asked for by name. */
export const isMachineMade = (path: DocumentPath, text: string): boolean =>
  foldedBecause(path, text) !== undefined || text.length > Math.max(5, countLineBreaks(text)) * MINIFIED_LINE;
