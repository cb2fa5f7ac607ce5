import { Worker } from "node:worker_threads";
import type { Drawing, DrawingElement } from "../../model/drawing/drawing.ts";
import { Refusal } from "../../model/errors.ts";
import type { ImageBlock } from "../../model/tool.ts";
import type { CardsPicture, Job, Outcome } from "./job.ts";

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

/** WebAssembly never gives memory back, so the worker ends soon after its last job. */
const IDLE_MS = 10_000;
const JOB_MS = 30_000;

let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
let lastJob: Promise<unknown> = Promise.resolve();

function run(job: Job): Promise<ImageBlock> {
  const result = lastJob.then(() => send(job));
  lastJob = result.catch(() => undefined);
  return result;
}

function stop(): void {
  void worker?.terminate();
  worker = undefined;
}

async function send(job: Job): Promise<ImageBlock> {
  clearTimeout(idle);
  worker ??= new Worker(new URL("./worker.ts", import.meta.url));
  const outcome = await outcomeOf(worker, job);
  if ("failure" in outcome) {
    // A decoder that gave up part way may have left its memory in any state.
    stop();
    throw new Refusal(outcome.failure.code, outcome.failure.message);
  }
  worker.unref();
  idle = setTimeout(stop, IDLE_MS).unref();
  return outcome.image;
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
