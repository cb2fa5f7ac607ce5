import type { Illustration } from "../../model/remark.ts";
import { keepPicture } from "../pointing/illustrations.ts";
import type { Selection } from "./use-picked.ts";

const MOST_PICTURE_BYTES = 16 * 2 ** 20;

function captionOf({ made, tag }: Selection): string {
  if (made === undefined) return `The person picked this <${tag}> element in the rendered mock-up.`;
  return (
    `The person picked an element that a script made, so it is not in the source. The passage is its nearest ancestor there, a <${tag}>. ` +
    `The running mock-up describes it as ${JSON.stringify(made)}.`
  );
}

/** For a note that is sent after its element has gone. */
const lastMade = new WeakMap<Selection["pointer"], Illustration>();

/** What an agent gets beside a picked element's passage: what it is, and how it looks now. */
export async function illustrate(selection: Selection): Promise<Illustration> {
  const { sandbox, handle, pointer } = selection;
  const caption = captionOf(selection);
  const drawn = await sandbox?.ask("picture", handle);
  const isPicture = drawn instanceof Blob && drawn.type === "image/png" && drawn.size <= MOST_PICTURE_BYTES;
  const kept = isPicture ? await keepPicture(drawn, caption).catch(() => undefined) : undefined;
  if (!kept) return lastMade.get(pointer) ?? { pictures: [{ caption: `${caption} No picture of it could be made.` }] };
  const illustration = { pictures: [{ ...kept, isScripted: sandbox?.rendering.allowed !== null }] };
  lastMade.set(pointer, illustration);
  return illustration;
}
