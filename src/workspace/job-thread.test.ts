import { Worker } from "node:worker_threads";
import { expect, test, vi } from "vitest";
import { JobThread } from "./job-thread.ts";

const ECHO = `const { parentPort } = require("node:worker_threads");
  parentPort.on("message", (job) => { while (job === "spin"); parentPort.postMessage({ value: job }); });`;

test("a job that never ends is given up, the next gets a new worker, and that ends when idle", async ({
  onTestFinished,
}) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const exits = [];
  const start = () => {
    const worker = new Worker(ECHO, { eval: true });
    exits.push(new Promise((resolve) => worker.once("exit", resolve)));
    return worker;
  };
  const thread = new JobThread({ start, work: "Echoing", jobMs: 2000 });
  const [stuck, next] = [thread.run("spin").catch((error) => error.message), thread.run("next")];
  await vi.advanceTimersByTimeAsync(2000);
  expect([await stuck, await next]).toEqual(["Echoing took more than 2 seconds.", "next"]);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(await Promise.all(exits)).toHaveLength(2);
});
