import { expect, test } from "vitest";
import { Channel, type LineEvents } from "./channel.ts";
import { followDocument } from "./documents.ts";

/** A follower of `a.md` on a real channel, whose far end counts subscriptions as the daemon does. */
function setUp() {
  const far = { subscriptions: [] as string[], refuses: false };
  let line: LineEvents;
  function send(text: string) {
    const { id, method, params } = JSON.parse(text);
    const answer = (body: object) => queueMicrotask(() => line.received(JSON.stringify({ id, ...body })));
    if (far.refuses) return answer({ error: { code: "OUTSIDE_ROOTS", message: "Not here." } });
    if (method === "document.open") far.subscriptions.push(params.path);
    else far.subscriptions.splice(far.subscriptions.indexOf(params.path), 1);
    answer({ result: { kind: "missing", path: params.path } });
  }
  const dial = (events: LineEvents) => {
    line = events;
    events.opened({ send });
  };
  const channel = new Channel(dial, () => {});
  channel.connect();
  const view = { path: "a.md", heard: [] as string[] };
  const followed = followDocument(Object.assign(channel, { upload: () => Promise.reject() }), {
    path: () => view.path,
    changed: ({ path }) => view.heard.push(`changed ${path}`),
    reopen: () => view.heard.push("reopen"),
  });
  return {
    far,
    view,
    followed,
    tell: (event: string, path: string) => line.received(JSON.stringify({ event, data: { path } })),
    reconnect() {
      far.subscriptions = [];
      line.closed("offline");
      channel.connect();
    },
  };
}

test("a view has one subscription through reopening, a move and a reconnection, and none once closed", async () => {
  const { far, view, followed, reconnect } = setUp();
  await followed.open();
  await followed.open();
  expect(far.subscriptions).toEqual(["a.md"]);
  view.path = "b.md";
  await followed.open();
  expect(far.subscriptions).toEqual(["b.md"]);
  reconnect();
  expect(view.heard).toEqual(["reopen"]);
  await followed.open();
  expect(far.subscriptions).toEqual(["b.md"]);
  const late = followed.open();
  followed.close();
  await late;
  expect(far.subscriptions).toEqual([]);
});

test("a view hears only of its own document, and only until it is closed", () => {
  const { view, followed, tell } = setUp();
  for (const event of ["document.changed", "document.reset"]) for (const path of ["a.md", "b.md"]) tell(event, path);
  followed.close();
  tell("document.changed", "a.md");
  expect(view.heard).toEqual(["changed a.md", "reopen"]);
});

test("a refused open is an unreadable document, with its cause", async () => {
  const { far, followed } = setUp();
  far.refuses = true;
  expect(await followed.open()).toMatchObject({ kind: "unreadable", failure: { message: "Not here." } });
});
