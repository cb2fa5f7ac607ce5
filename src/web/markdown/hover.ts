import { whenServed } from "../connection/transport.ts";
import { kindOfAddress, type RenderContext, spellingOf } from "./links.ts";

const SHOW_AFTER_MS = 450;

/** Previews the file, or with `noteOf` the footnote, whose link the mouse rests on anywhere in `host`. */
export function previewLinksIn(
  host: HTMLElement,
  { from, signal }: RenderContext,
  noteOf?: (footnote: string) => string | undefined,
): void {
  let hovered: HTMLElement | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function show(link: HTMLElement): Promise<void> {
    const { link: address = "", footnote, from: source = from } = link.dataset;
    const as = spellingOf(link);
    const note = footnote && noteOf?.(footnote);
    if (!note && (address === "" || !/file|pointer/.test(kindOfAddress(address, as)))) return;
    const { showPreview } = await whenServed(() => import("./link-preview.ts"));
    const subject = note ? { note } : { address, as };
    if (hovered === link && link.isConnected) showPreview(link, subject, { from: source, signal });
  }

  function rest(link: HTMLElement | null): void {
    if (link === hovered) return;
    hovered = link;
    clearTimeout(timer);
    if (link) timer = setTimeout(() => show(link).catch(console.warn), SHOW_AFTER_MS);
  }

  // Not `mouseover`, which also comes when typing or scrolling brings a link under a mouse that lies still.
  host.addEventListener(
    "mousemove",
    ({ target, buttons }) =>
      rest(buttons === 0 && target instanceof Element ? target.closest("[data-link], [data-footnote]") : null),
    { signal },
  );
  for (const name of ["mouseleave", "mousedown", "keydown"]) host.addEventListener(name, () => rest(null), { signal });
}
