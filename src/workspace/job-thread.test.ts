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

test("a worker that fails between jobs ends nothing else, and the next job gets a new one", async ({
  onTestFinished,
}) => {
  const workers = [];
  onTestFinished(() => Promise.all(workers.map((worker) => worker.terminate())));
  const failsLater = `${ECHO} process.stdin.on("data", () => { throw new Error("Out of memory"); });`;
  const start = () => workers[workers.push(new Worker(failsLater, { eval: true, stdin: true })) - 1];
  const thread = new JobThread({ start, work: "Echoing", jobMs: 2000 });
  expect(await thread.run("first")).toBe("first");
  const exit = new Promise((resolve) => workers[0].once("exit", resolve));
  workers[0].stdin.write("now");
  await exit;
  expect([await thread.run("next"), workers.length]).toEqual(["next", 2]);
});
