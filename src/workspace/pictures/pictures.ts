import { Worker } from "node:worker_threads";
import type { Picture } from "../../model/board/content/insets.ts";
import type { Drawing, DrawingElement } from "../../model/drawing/drawing.ts";
import { Refusal } from "../../model/errors.ts";
import type { ImageBlock } from "../../model/tool.ts";
import type { CardsPicture, Job, MeasureJob, Outcome, PaintJob } from "./job.ts";

/** An image file as a model can take it. One that cannot be decoded is refused, since it would fail the model's turn. */
export const scaleImage = (real: string): Promise<ImageBlock> => run({ kind: "image", real });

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

/** WebAssembly never gives memory back, so the worker ends soon after its last job. */
const IDLE_MS = 10_000;
const JOB_MS = 30_000;

let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
let lastJob: Promise<unknown> = Promise.resolve();

function run(job: PaintJob): Promise<ImageBlock>;
function run(job: MeasureJob): Promise<Picture>;
function run(job: Job): Promise<ImageBlock | Picture> {
  const result = lastJob.then(() => send(job));
  lastJob = result.catch(() => undefined);
  return result;
}

function stop(): void {
  void worker?.terminate();
  worker = undefined;
}

async function send(job: Job): Promise<ImageBlock | Picture> {
  clearTimeout(idle);
  worker ??= new Worker(new URL("./worker.ts", import.meta.url));
  const outcome = await outcomeOf(worker, job);
  worker.unref();
  // A decoder that gave up part way may have left its memory in any state.
  if ("failure" in outcome && !outcome.isSound) stop();
  else idle = setTimeout(stop, IDLE_MS).unref();
  if ("failure" in outcome) throw new Refusal(outcome.failure.code, outcome.failure.message);
  return outcome.value;
}

function outcomeOf(thread: Worker, job: Job): Promise<Outcome> {
  return new Promise((resolve) => {
    const settle = (outcome: Outcome) => {
      clearTimeout(deadline);
      thread.off("message", settle).off("error", fail);
      resolve(outcome);
    };
    const fail = (error: Error) =>
      settle({ failure: { code: "INTERNAL", message: `Painting failed: ${error.message}` } });
    const message = `The picture took more than ${JOB_MS / 1000} seconds to paint.`;
    const deadline = setTimeout(() => settle({ failure: { code: "TOO_LARGE", message } }), JOB_MS);
    thread.on("message", settle).on("error", fail).postMessage(job);
  });
}
