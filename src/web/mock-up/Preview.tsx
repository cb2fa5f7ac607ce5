import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "preact/compat";
import { useStore } from "zustand";
import type { Pointer } from "../../model/pointer.ts";
import type { ViewProps } from "../navigation.ts";
import { usePointerCommands } from "../pointing/actions.ts";
import { useHeldDrafts } from "../pointing/drafts.ts";
import { illustrated } from "../pointing/illustrations.ts";
import { reportSelection } from "../pointing/panes.ts";
import { isTextField, useCommands } from "../ui/commands.ts";
import { illustrate } from "./illustration.ts";
import { Overlay } from "./Overlay.tsx";
import { PickedToolbar } from "./PickedToolbar.tsx";
import { Stage } from "./Stage.tsx";
import type { Sandbox } from "./sandbox.ts";
import { pickPassage, usePicking } from "./use-picked.ts";

interface PreviewProps extends ViewProps {
  sandbox: Sandbox;
  width?: number;
  isPicking: boolean;
  reload(): void;
  /** Says whether the place that was asked for is an element on show. */
  onReveal(isShown: boolean): void;
}

/** The rendered mock-up, in which the person picks elements. */
export function Preview({
  sandbox,
  width,
  isPicking,
  reload,
  onReveal,
  pane,
  path,
  active,
  reveal,
}: PreviewProps): ReactNode {
  const surface = useRef<HTMLDivElement>(null);
  const picking = usePicking(sandbox);
  const { selection } = picking;
  const isLoaded = useStore(sandbox.state, ({ loads }) => loads > 0);
  const [isWriting, setWriting] = useState(false);
  const toolbar = useRef<HTMLDivElement>(null);
  // A note's field goes without a blur.
  useEffect(() => useHeldDrafts.subscribe(() => setWriting(!!toolbar.current?.contains(document.activeElement))), []);
  const focus = () => surface.current?.focus({ preventScroll: true });

  async function picked(): Promise<Pointer[]> {
    const now = await picking.settled();
    return now ? [illustrated(now.pointer, () => illustrate(now))] : [];
  }
  // A note that is being written stays, even if an edit takes its element away.
  const isShown = selection && (selection.sandbox !== undefined || isWriting);
  usePointerCommands(async () => {
    const now = await picking.settled();
    return now?.sandbox || isShown ? picked() : [{ kind: "whole", path }];
  }, active);
  const toParent = () => picking.pick((now) => now && sandbox.pick("beside", now.handle, "parent"));
  useCommands(
    [{ id: "mock-up.parent", title: "Go to the element's parent", shortcut: "ArrowUp", bound: false, run: toParent }],
    active && !!isShown,
  );

  const reported = isShown ? selection.pointer : null;
  useEffect(() => {
    reportSelection(pane, reported);
    return () => reportSelection(pane, null);
  }, [pane, reported]);

  const showPlace = useEffectEvent(() => {
    if (!reveal) return;
    const { pointer } = reveal;
    if (reveal.focus) focus();
    if (pointer.kind === "whole") return onReveal(true);
    picking.pick(async () => {
      const found = await pickPassage(sandbox, pointer, true);
      onReveal(found !== undefined);
      // An agent may show a place, but does not choose for the person.
      return reveal.focus ? found : undefined;
    });
  });
  useEffect(() => void (isLoaded && reveal && showPlace()), [isLoaded, reveal]);

  // A script can take the focus, and would then get the keys of a note.
  useEffect(() => {
    if (!isPicking) return;
    function takeBack({ target }: FocusEvent): void {
      setTimeout(() => {
        const holder = document.activeElement;
        if (!(holder instanceof HTMLIFrameElement) || !holder.parentElement?.contains(surface.current)) return;
        if (isTextField(target)) (target as HTMLElement).focus();
        else surface.current?.focus({ preventScroll: true });
      });
    }
    window.addEventListener("blur", takeBack, true);
    return () => window.removeEventListener("blur", takeBack, true);
  }, [isPicking]);

  return (
    <Stage sandbox={sandbox} width={width} isLive={!isPicking} reload={reload}>
      {(scale, size) => (
        <>
          <Overlay ref={surface} {...{ sandbox, picking, isPicking, scale, size }} />
          {isShown && isPicking && (
            // biome-ignore lint/a11y/noStaticElementInteractions: it only notes where the focus is.
            <div ref={toolbar} onFocus={() => setWriting(true)} onBlur={() => setWriting(!document.hasFocus())}>
              <PickedToolbar {...{ sandbox, selection, scale, size, toParent }} pointers={picked} onDone={focus} />
            </div>
          )}
        </>
      )}
    </Stage>
  );
}
