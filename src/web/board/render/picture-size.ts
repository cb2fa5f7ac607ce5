import type { Picture } from "../../../model/board/content/insets.ts";
import { loadPicture } from "../../media/load-picture.ts";

export async function pictureAt(source: string): Promise<Picture | undefined> {
  const image = await loadPicture(source).catch(() => undefined);
  return image?.naturalWidth ? { source, width: image.naturalWidth, height: image.naturalHeight } : undefined;
}
