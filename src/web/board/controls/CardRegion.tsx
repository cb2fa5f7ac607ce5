import { X } from "lucide-react";
import { useEffect, useRef, useSyncExternalStore } from "preact/compat";
import { pictureBoxIn } from "../../../model/board/framed-pictures.ts";
import type { Card } from "../../../model/board/types.ts";
import type { DocumentPath } from "../../../model/document.ts";
import { useReference } from "../../media/references.ts";
import { usePointerCommands } from "../../pointing/actions.ts";
import { PointerActions } from "../../pointing/PointerActions.tsx";
import { Pixels } from "../../regions/Pixels.tsx";
import { useRegionPicker } from "../../regions/picker.ts";
import { type PictureFile, usePictureFile } from "../../regions/picture-file.ts";
import { RegionLayer } from "../../regions/RegionLayer.tsx";
import { RegionTools } from "../../regions/RegionTools.tsx";
import { IconButton } from "../../ui/Button.tsx";
import { useCommands } from "../../ui/commands.ts";
import { toast } from "../../ui/toast.ts";
import { useEditor } from "../editor.ts";
import { Divider } from "./Toolbars.tsx";

interface CardRegionProps {
  card: Card;
  active: boolean;
}

/** Over a picture's card, while the person points at a part of it. The board still pans and zooms under it. */
export default function CardRegion(props: CardRegionProps) {
  const reference = useReference(useEditor().path, props.card.file ?? "", "card");
  return reference?.state === "ready" && <Measured {...props} path={reference.path} url={reference.url} />;
}

function Measured({ url, ...props }: CardRegionProps & { path: DocumentPath; url: string }) {
  const editor = useEditor();
  const { file, failure } = usePictureFile(props.path, url);
  useEffect(() => {
    if (!failure) return;
    toast(failure.message);
    editor.set({ pointingIn: undefined });
  }, [editor, failure]);
  return file && <Region {...props} file={file} />;
}

function Region({ card, active, path, file }: CardRegionProps & { path: DocumentPath; file: PictureFile }) {
  const editor = useEditor();
  const { camera } = editor;
  const picker = useRegionPicker(path, file.version, "box");
  const layer = useRef<HTMLDivElement>(null);
  useSyncExternalStore(camera.subscribe, () => camera.viewport);
  usePointerCommands(picker.pointers, active);

  useEffect(() => {
    const element = layer.current;
    const follow = (event: WheelEvent) => {
      const { left = 0, top = 0 } = editor.surface?.getBoundingClientRect() ?? {};
      editor.camera.followWheel(event, { x: event.clientX - left, y: event.clientY - top });
    };
    element?.focus({ preventScroll: true });
    element?.addEventListener("wheel", follow, { passive: false });
    return () => element?.removeEventListener("wheel", follow);
  }, [editor]);

  const finish = () => {
    editor.set({ pointingIn: undefined });
    editor.focus();
  };
  useCommands(
    [{ id: "region.leave", title: "Back to the board", shortcut: "Escape", run: finish }],
    active && !picker.picked,
  );
  const { x: left, y: top, width, height } = camera.boxOnScreen(pictureBoxIn(card, file));
  return (
    <>
      <div ref={layer} tabIndex={-1} className="absolute outline-none" style={{ left, top, width, height }}>
        <Pixels file={file} alt="" />
        <RegionLayer picker={picker} size={file} />
      </div>
      <div
        role="toolbar"
        aria-label="Part of the picture"
        className="floating absolute bottom-16 left-1/2 flex w-max max-w-[calc(100%-16px)] -translate-x-1/2 flex-wrap items-center gap-0.5 p-1"
      >
        {picker.picked ? (
          <PointerActions pointers={picker.pointers} />
        ) : (
          <span className="px-1.5 text-faint text-xs">Drag to point at a part</span>
        )}
        <Divider />
        <RegionTools picker={picker} active={active} />
        <IconButton side="top" label="Back to the board" shortcut="Escape" icon={X} onClick={finish} />
      </div>
    </>
  );
}
