import type { Picture } from "../../../model/board/content/insets.ts";

export async function pictureAt(source: string): Promise<Picture | undefined> {
  const image = Object.assign(new Image(), { referrerPolicy: "no-referrer" });
  await new Promise((settle) => Object.assign(image, { onload: settle, onerror: settle, src: source }));
  return image.naturalWidth > 0 ? { source, width: image.naturalWidth, height: image.naturalHeight } : undefined;
}
