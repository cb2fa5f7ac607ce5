import { turnOf } from "../../model/picture.ts";
import type { PictureFile } from "./picture-file.ts";
import "./regions.css";

/**
 * Fills its positioned parent. Browsers differ on which files they turn upright, so it is turned as the daemon turns
 * it: what lies under a box must be what an agent gets (P1).
 */
export function Pixels({ file, alt, ...image }: { file: PictureFile; alt: string; onError?(): void }) {
  const { isTurned, mirrorsX, mirrorsY } = turnOf(file.orientation);
  const [x, y] = [mirrorsX ? -1 : 1, mirrorsY ? -1 : 1];
  const aspect = isTurned ? file.height / file.width : 1;
  const style = {
    width: `${100 * aspect}%`,
    height: `${100 / aspect}%`,
    transform: `matrix(${isTurned ? [0, x, y, 0] : [x, 0, 0, y]}, 0, 0)`,
  };
  return <img src={file.url} alt={alt} draggable={false} className="picture-pixels" style={style} {...image} />;
}
