import { rangeOf } from "../../model/pointer.ts";
import type { Illustration } from "../../model/remark.ts";
import { keepPicture } from "../pointing/illustrations.ts";
import { dismissToast, toast, useToasts } from "../ui/toast.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Selection } from "./use-picked.ts";

const MOST_PICTURE_BYTES = 16 * 2 ** 20;
const SLOW_MS = 500;
const DRAWING = "Drawing the element's picture…";

function captionOf({ made, tag }: Selection): string {
  if (made === undefined) return `The person picked this <${tag}> element in the rendered mock-up.`;
  return (
    `The person picked an element that a script made, so it is not in the source. The passage is its nearest ancestor there, a <${tag}>. ` +
    `The running mock-up describes it as ${JSON.stringify(made)}.`
  );
}

async function draw(sandbox: Sandbox, handle: number): Promise<unknown> {
  const timer = setTimeout(() => toast(DRAWING), SLOW_MS);
  const drawn = await sandbox.ask("picture", handle);
  clearTimeout(timer);
  for (const { id, message } of useToasts.getState()) if (message === DRAWING) dismissToast(id);
  return drawn;
}

async function digestOf({ rendering: { base } }: Sandbox, pointer: Selection["pointer"]): Promise<string> {
  const { from, to } = rangeOf(base.plain, pointer);
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(base.plain.slice(from, to)));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** For a note that is sent after its element has gone. */
const lastMade = new WeakMap<Selection["pointer"], Illustration>();

/** What an agent gets beside a picked element's passage: what it is, and how it looks now. */
export async function illustrate(selection: Selection): Promise<Illustration> {
  const { sandbox, handle, pointer } = selection;
  const caption = captionOf(selection);
  const drawn = sandbox && (await draw(sandbox, handle));
  const isPicture = drawn instanceof Blob && drawn.type === "image/png" && drawn.size <= MOST_PICTURE_BYTES;
  const kept = isPicture ? await keepPicture(drawn, caption).catch(() => undefined) : undefined;
  if (!sandbox || !kept)
    return lastMade.get(pointer) ?? { pictures: [{ caption: `${caption} No picture of it could be made.` }] };
  const isScripted = sandbox.rendering.allowed !== null;
  const illustration = { pictures: [{ ...kept, isScripted, drawnFrom: await digestOf(sandbox, pointer) }] };
  lastMade.set(pointer, illustration);
  return illustration;
}
