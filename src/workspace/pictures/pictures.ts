import { Worker } from "node:worker_threads";
import type { Picture } from "../../model/board/content/insets.ts";
import type { Box } from "../../model/board/geometry.ts";
import type { Drawing, DrawingElement } from "../../model/drawing/drawing.ts";
import type { ImageBlock } from "../../model/tool.ts";
import { JobThread } from "../job-thread.ts";
import type { CardsPicture, CropJob, Job, MarksJob, MeasureJob, PaintJob } from "./job.ts";

/** An image file as a model can take it. One that cannot be decoded is refused, since it would fail the model's turn. */
export const scaleImage = (real: string): Promise<ImageBlock> => run({ kind: "image", real });

export const scaleBytes = (bytes: Uint8Array): Promise<ImageBlock> => run({ kind: "bytes", bytes });

/** By version: the boxes that have been asked for since the last pause. They go to the worker as one job. */
const asked = new Map<string, { boxes: Box[]; images: Promise<ImageBlock[]> }>();

/** Exactly the pixels of a box. Only a box that is longer than a model can take is scaled. */
export async function cropImage({ bytes, version, box }: CropJob): Promise<ImageBlock> {
  const send = async (boxes: Box[]) => {
    await undefined;
    asked.delete(version);
    return thread.run<ImageBlock[]>({ kind: "crops", bytes, version, boxes });
  };
  const boxes = asked.get(version)?.boxes ?? [];
  const images = asked.get(version)?.images ?? send(boxes);
  asked.set(version, { boxes, images });
  const index = boxes.push(box) - 1;
  return (await images)[index] as ImageBlock;
}

export const drawMarks = (job: MarksJob): Promise<ImageBlock> => run({ kind: "marks", ...job });

/** A PNG of exactly these cards. */
export const paintCards = (picture: CardsPicture): Promise<ImageBlock> => run({ kind: "cards", ...picture });

/** A PNG of exactly these elements. */
export function paintDrawing(drawing: Drawing, elements: DrawingElement[]): Promise<ImageBlock> {
  const shown = new Set(elements.map((element) => element.fileId));
  const images = new Map([...drawing.images].filter(([id]) => shown.has(id)));
  return run({ kind: "drawing", drawing: { ...drawing, elements, images } });
}

/** The size of a Mermaid diagram. The library is large, and in the worker it leaves the daemon's memory again. */
export const measureDiagram = (source: string): Promise<Picture> => run({ kind: "diagram", source });

export const measureFormula = (tex: string, isDisplay: boolean): Promise<Picture> =>
  run({ kind: "maths", tex, isDisplay });

const thread = new JobThread<Job>({
  start: () => new Worker(new URL("./worker.ts", import.meta.url)),
  work: "Painting the picture",
});

function run(job: PaintJob): Promise<ImageBlock>;
function run(job: MeasureJob): Promise<Picture>;
function run(job: Job): Promise<ImageBlock | Picture> {
  return thread.run(job);
}
