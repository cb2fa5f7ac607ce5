import type { DocumentPath } from "../../../model/document.ts";
import { NOTHING } from "../urls.ts";

/** What a mock-up may take a file for. No other file is ever put in its frame (A5). */
export const USES = {
  style: /^text\/css$/,
  script: /^(text|application)\/javascript$/,
  sprite: /^image\/svg\+xml$/,
  media:
    /^(image\/(a?png|jpeg|gif|webp|avif|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon)|font\/\w+|video\/(mp4|webm|ogg|quicktime)|audio\/(mpeg|mp4|wav|ogg|webm|aac|x-flac))$/,
};

export type Use = keyof typeof USES;

export interface LocalFile {
  path: DocumentPath;
  text(): Promise<string>;
  dataUrl(): Promise<string>;
}

/** The file that a local address in `from` names. If it cannot be had for this use, the person is told why. */
export type Load = (from: DocumentPath, url: string, use: Use) => Promise<LocalFile | undefined>;

export async function mediaUrl(load: Load, from: DocumentPath, url: string): Promise<string> {
  const file = await load(from, url, "media");
  const fragment = /#[\w-]+$/.exec(url)?.[0] ?? "";
  return file ? (await file.dataUrl()) + fragment : NOTHING;
}
