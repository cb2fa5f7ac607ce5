import { Refusal } from "../../model/errors.ts";
import type { ImageBlock } from "../../model/tool.ts";

export interface UrlData {
  type: string;
  bytes: Buffer;
}

export const isDataUrl = (source: string): boolean => /^data:/i.test(source);

const percentDecoded = (text: string) =>
  Buffer.from(
    Buffer.from(text)
      .toString("latin1")
      .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    "latin1",
  );

export function readDataUrl(url: string): UrlData {
  const [header, type = "", parameters = ""] = /^data:([^;,]{0,200})((?:;[^,]{0,200})?),/i.exec(url) ?? [];
  if (header === undefined) throw new Refusal("INVALID", "The data URL has no comma before its content.");
  const body = percentDecoded(url.slice(header.length));
  const base64 = /;base64$/i.test(parameters) ? body.toString("latin1") : undefined;
  if (base64 !== undefined && /[^\w\s+/=-]/.test(base64))
    throw new Refusal("INVALID", "The data URL is not valid base64.");
  const bytes = base64 === undefined ? body : Buffer.from(base64, "base64");
  if (bytes.length === 0) throw new Refusal("INVALID", "The data URL is empty.");
  return { type: type.toLowerCase() || "text/plain", bytes };
}

export const dataUrlOf = ({ mimeType, data }: ImageBlock): string => `data:${mimeType};base64,${data}`;
