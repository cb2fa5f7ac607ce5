import { once } from "node:events";
import { renameSync } from "node:fs";
import { join } from "node:path";
import WebSocket from "ws";
import type { Daemon } from "../../src/model/page/testing/scripted-tab.ts";
import { typeAtRandom, typingStories } from "../../src/model/page/testing/typing-stories.ts";
import { type Desk, expect, test } from "../harness/index.ts";

// The session's own logic is tested beside it. These prove that the real daemon keeps its side.

const daemonOf = (desk: Desk): Daemon => ({
  request: (method, params) => desk.request(method, params),
  read: (path) => desk.read(path),
  write: (path, text) => renameSync(desk.write("../saving", text), join(desk.project, path)),
  async patch(path, edit) {
    const result = await desk.call("file_patch", { path, edits: [edit] });
    expect(result.isError, result.text).toBe(false);
  },
  async connect(onMessage) {
    const { port, tokens } = await desk.start();
    const socket = new WebSocket(`ws://127.0.0.1:${port}/api/socket`, ["onlythis", tokens.person]);
    const answered = new Set<number>();
    socket.on("message", (data) => {
      const message = JSON.parse(String(data));
      answered.add(message.id);
      onMessage(message);
    });
    await once(socket, "open");
    return {
      async send(message) {
        socket.send(JSON.stringify(message));
        while (!answered.has(message.id)) await once(socket, "message");
      },
      close: () => socket.removeAllListeners("message").terminate(),
    };
  },
});

test("W5, W6: two typing tabs, tool patches and outside saves lose nothing, repeat nothing and blend nothing", async ({
  desk,
}) => {
  test.slow();
  await typeAtRandom(daemonOf(desk), { seed: Number(process.env.SEED ?? 3), numRuns: Number(process.env.RUNS ?? 25) });
});

for (const [title, story] of Object.entries(typingStories)) test(title, ({ desk }) => story(daemonOf(desk)));
