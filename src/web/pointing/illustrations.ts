import type { Pointer } from "../../model/pointer.ts";
import type { Illustration, RemarkPicture } from "../../model/remark.ts";
import { transport } from "../connection/transport.ts";
import { dataUrlOf } from "../ui/data-url.ts";

const makers = new WeakMap<Pointer, () => Illustration | Promise<Illustration>>();

/** Gives the same pointer. When it is queued, or a remark is made of it, that carries what `make` then gives. */
export function illustrated<P extends Pointer>(pointer: P, make: () => Illustration | Promise<Illustration>): P {
  makers.set(pointer, make);
  return pointer;
}

export const illustrationOf = async ([pointer]: Pointer[]): Promise<Illustration> =>
  (pointer && (await makers.get(pointer)?.())) ?? {};

/** Hands the daemon a picture, as a file or a `data:` URL, for a remark to carry. Agents read the caption before it. */
export async function keepPicture(picture: Blob | string, caption?: string): Promise<RemarkPicture> {
  const url = typeof picture === "string" ? picture : await dataUrlOf(picture);
  return { id: await transport.request("remark.addPicture", { data: url.slice(url.indexOf(",") + 1) }), caption };
}
