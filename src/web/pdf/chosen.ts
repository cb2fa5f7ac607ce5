import { useEffect, useEffectEvent, useState } from "preact/compat";
import { isOnPage, type PageRegion } from "../../model/pdf.ts";
import type { Reveal } from "../navigation.ts";
import type { RegionPicker } from "../regions/picker.ts";
import { regionsOfSelection } from "./selected-text.ts";
import type { Viewer } from "./viewer.ts";

const FLASH_MS = 3000;

/**
 * The pages, or the boxes around selected text, that the person has chosen. A box that they drag takes its place.
 * `flashed` is what an agent has just shown them.
 */
export function useChosen(viewer: Viewer, picker: RegionPicker, reveal: Reveal | undefined) {
  const { version, picked } = picker;
  const [kept, keep] = useState<{ version: string; regions: PageRegion[] }>();
  const [flashed, flash] = useState<PageRegion[]>();
  const [revealed, setRevealed] = useState<Reveal>();
  if (picked && kept) keep(undefined);

  function choose(regions: PageRegion[]): void {
    picker.pick(undefined);
    keep({ version, regions });
    flash(undefined);
  }

  // Not at each change of the selection, which also ends when the caret goes to a remark about it.
  const takeSelection = useEffectEvent(() => choose(regionsOfSelection(viewer)));
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    // A click in a selection ends it only after the button is up.
    const onRelease = () => setTimeout(() => signal.aborted || takeSelection());
    const onPress = ({ button, target }: PointerEvent) => {
      if (button === 0 && target instanceof Element && target.closest(".pdfViewer"))
        addEventListener("pointerup", onRelease, { once: true, signal });
    };
    viewer.scroller.addEventListener("pointerdown", onPress, { signal });
    viewer.scroller.addEventListener(
      "keyup",
      ({ key }) => key === "Shift" && !getSelection()?.isCollapsed && takeSelection(),
      { signal },
    );
    return () => listening.abort();
  }, [viewer]);

  const show = useEffectEvent((asked: Reveal) => {
    const { pointer, focus } = asked;
    if (asked === revealed || pointer.kind !== "region" || !isOnPage(pointer)) return;
    setRevealed(asked);
    if (pointer.page > viewer.store.getState().pageCount) return;
    const region = { page: pointer.page, box: pointer.box };
    viewer.show(region);
    if (focus) viewer.scroller.focus();
    // In another version, the same place is another thing (P9).
    if ((pointer.version ?? version) === version) (focus ? choose : flash)([region]);
  });
  useEffect(() => reveal && show(reveal), [reveal]);
  useEffect(() => {
    const timer = flashed && setTimeout(() => flash(undefined), FLASH_MS);
    return () => clearTimeout(timer);
  }, [flashed]);

  return { chosen: kept?.version === version ? kept.regions : [], choose, flashed };
}
