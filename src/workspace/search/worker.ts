import { parentPort, workerData } from "node:worker_threads";
import { IndexJobs } from "./index-jobs.ts";

// An error ends the worker. Its parent then discards the index, which is only a cache.
const jobs = new IndexJobs(workerData);

parentPort?.on("message", ({ job, input }: { job: keyof IndexJobs; input: never }) => {
  parentPort?.postMessage(jobs[job](input));
  if (job === "close") parentPort?.close();
});
