import { Download, ImageOff, Maximize, Minus, Plus } from "lucide-react";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, useSyncExternalStore } from "preact/compat";
import { fileName } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import { Waiting } from "../connection/on-demand.tsx";
import { stopAll } from "../connection/transport.ts";
import MediaView from "../media/MediaView.tsx";
import { useOwnReference } from "../media/shown-file.ts";
import type { ViewProps } from "../navigation.ts";
import { usePointerCommands } from "../pointing/actions.ts";
import { PointerActions } from "../pointing/PointerActions.tsx";
import { reportSelection } from "../pointing/panes.ts";
import { useLit } from "../pointing/store.ts";
import { Banner } from "../ui/Banner.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Camera } from "../ui/camera.ts";
import { followInput } from "../ui/camera-input.ts";
import { useCommands } from "../ui/commands.ts";
import { watchSize } from "../ui/Resizer.tsx";
import { printBytes } from "../ui/wording.ts";
import { Pixels } from "./Pixels.tsx";
import { useRegionPicker } from "./picker.ts";
import { type PictureFile, usePictureFile } from "./picture-file.ts";
import { RegionLayer } from "./RegionLayer.tsx";
import { RegionTools } from "./RegionTools.tsx";

const REVEAL_MS = 3000;

export default function PictureView(props: ViewProps) {
  const reference = useOwnReference(props.path);
  if (reference?.state !== "ready") return <MediaView {...props} />;
  return <FoundPicture {...props} url={reference.url} bytes={reference.size} />;
}

function FoundPicture({ url, bytes, ...props }: ViewProps & { url: string; bytes: number }) {
  const { file, failure } = usePictureFile(props.path, url);
  const [broken, setBroken] = useState<string>();
  if (file && broken !== file.url)
    return <Picture {...props} file={file} bytes={bytes} onError={() => setBroken(file.url)} />;
  if (!file && !failure) return <Waiting />;
  return (
    <div className="flex h-full flex-col">
      <Banner label="Problem with the picture" icon={ImageOff} tone="danger">
        {failure?.message ?? "The picture is damaged."} It cannot be pointed at.
      </Banner>
      <div className="min-h-0 flex-1">
        <MediaView {...props} />
      </div>
    </div>
  );
}

interface PictureProps extends ViewProps {
  file: PictureFile;
  bytes: number;
  onError(): void;
}

function Picture({ pane, path, active, reveal, file, bytes, onError }: PictureProps) {
  const { url, version, width, height } = file;
  const name = fileName(path);
  const surface = useRef<HTMLDivElement>(null);
  const [camera] = useState(() => new Camera());
  const picker = useRegionPicker(path, version, "box");
  const all = { x: 0, y: 0, width, height };
  useSyncExternalStore(camera.subscribe, () => camera.viewport);

  const letGo = useEffectEvent(() => picker.pick(undefined));
  useLayoutEffect(() => {
    const element = surface.current;
    if (!element) return;
    const measure = () => camera.resize(element.clientWidth, element.clientHeight);
    measure();
    return stopAll(watchSize(element, measure), followInput(element, camera, letGo));
  }, [camera]);
  // A new screenshot of the same size keeps the view, so that the same place can be compared.
  useLayoutEffect(() => camera.jumpTo(camera.fitting({ x: 0, y: 0, width, height })), [camera, width, height]);

  const [faded, setFaded] = useState<typeof reveal>();
  useLit(reveal && reveal !== faded ? [reveal.pointer] : []);
  useEffect(() => {
    if (reveal?.pointer.kind !== "region" || !reveal.pointer.box) return setFaded(reveal);
    camera.bringIntoView(reveal.pointer.box);
    const timer = setTimeout(() => setFaded(reveal), REVEAL_MS);
    return () => clearTimeout(timer);
  }, [reveal, camera]);

  useEffect(() => reportSelection(pane, picker.pointer ?? null), [pane, picker.pointer]);
  const pointers = (): Pointer[] => (picker.pointer ? picker.pointers() : [{ kind: "whole", path }]);
  usePointerCommands(pointers, active);
  const zoomCommands = [
    { id: "picture.zoomOut", title: "Zoom out", shortcut: "-", icon: Minus, run: camera.zoomOut },
    { id: "picture.zoomIn", title: "Zoom in", shortcut: "=", icon: Plus, run: camera.zoomIn },
    { id: "picture.fit", title: "Zoom to fit", shortcut: "Shift+1", icon: Maximize, run: () => camera.glideToFit(all) },
  ];
  useCommands(zoomCommands, active);

  const { x: left, y: top, ...shown } = camera.boxOnScreen(all);
  const { box } = picker.picked ?? {};
  return (
    <div className="relative h-full overflow-clip bg-panel">
      <div
        ref={surface}
        role="application"
        aria-label={`Picture ${name}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys pan it
        tabIndex={0}
        className="pannable cursor-grab"
      >
        <div className="absolute outline outline-line" style={{ left, top, ...shown }}>
          <Pixels file={file} alt={name} data-magnified={camera.zoom >= 2 || undefined} onError={onError} />
          <RegionLayer picker={picker} size={file} />
        </div>
      </div>
      <div
        role="toolbar"
        aria-label="Picture"
        className="floating absolute top-3 right-3 flex items-center gap-0.5 p-1"
      >
        <RegionTools picker={picker} active={active} />
        <span className="w-11 text-center text-faint text-xs tabular-nums">{Math.round(camera.zoom * 100)}%</span>
        {zoomCommands.map(({ id, title, shortcut, icon, run }) => (
          <IconButton key={id} label={title} shortcut={shortcut} icon={icon} onClick={run} />
        ))}
      </div>
      <div className="floating absolute bottom-3 left-1/2 flex w-max max-w-[calc(100%-16px)] -translate-x-1/2 flex-wrap items-center gap-2 p-1 text-faint text-xs">
        {box ? (
          <div role="toolbar" aria-label="Selection" className="min-w-0 text-ink">
            <PointerActions pointers={picker.pointers} />
          </div>
        ) : (
          <>
            <span className="px-1.5 py-1">
              Drag to point at a part · {width} × {height} · {printBytes(bytes)}
              {file.isAnimated && " · An agent gets only its first frame"}
            </span>
            <a href={url} download={name} className="flex items-center gap-1 pr-1.5 text-ink hover:underline">
              <Download size={13} /> Download
            </a>
          </>
        )}
      </div>
    </div>
  );
}
