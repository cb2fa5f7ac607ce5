import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LIMITS } from "../../model/limits.ts";
import type { RequestMessage } from "../../model/wire/index.ts";
import { Channel, type LineEvents } from "./channel.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const dials: LineEvents[] = [];
  const unsent: boolean[] = [];
  const channel = new Channel(
    (events) => dials.push(events),
    (isUnsent) => unsent.push(isUnsent),
  );
  channel.connect();
  const open = () => {
    const sent: RequestMessage[] = [];
    dials.at(-1)?.opened({ send: (text) => sent.push(JSON.parse(text)) });
    return sent;
  };
  const receive = (message: object) => dials.at(-1)?.received(JSON.stringify(message));
  const drop = (why: "offline" | "signed-out" = "offline") => {
    dials.at(-1)?.closed(why);
    vi.runOnlyPendingTimers();
  };
  const trash = (path: string) => channel.request("file.trash", { path, callId: path });
  return { channel, dials, unsent, open, receive, drop, trash };
}

test("W6: what has no answer is sent again in order, with its call id, before anything new", () => {
  const { channel, open, receive, drop, trash } = setUp();
  const first = open();
  for (const path of ["answered", "under way"]) void trash(path);
  receive({ id: first[0]?.id });
  drop();
  void trash("while away");
  channel.onStatus(() => void trash("on return"));
  expect(open().map(({ params }) => params)).toEqual(
    ["under way", "while away", "on return"].map((path) => ({ path, callId: path })),
  );
});

test("edits count as unsent until the last is answered, and reads never do", () => {
  const { channel, unsent, open, receive, trash } = setUp();
  const sent = open();
  void channel.request("queue.get", {});
  expect(unsent).toEqual([]);
  for (const path of ["a", "b"]) void trash(path);
  receive({ id: sent[1]?.id });
  expect(unsent).toEqual([true]);
  receive({ id: sent[2]?.id });
  expect(unsent).toEqual([true, false]);
});

test("a failure rejects with its code and message", async () => {
  const { open, receive, trash } = setUp();
  const sent = open();
  const answer = trash("a");
  receive({ id: sent[0]?.id, error: { code: "NOT_FOUND", message: "There is no a." } });
  await expect(answer).rejects.toMatchObject({ name: "Refusal", code: "NOT_FOUND", message: "There is no a." });
});

test("a request past the size limit is refused without being sent", async () => {
  const { unsent, open, trash } = setUp();
  const sent = open();
  await expect(trash("计".repeat(LIMITS.requestBytes / 5))).rejects.toMatchObject({ code: "TOO_LARGE" });
  expect([sent, unsent]).toEqual([[], []]);
});

test("A1: a signed-out tab stops dialling, and keeps its edits for the next sign-in", () => {
  const { channel, dials, open, drop, trash } = setUp();
  void trash("kept");
  drop("signed-out");
  expect([channel.status(), dials.length]).toEqual(["signed-out", 1]);
  channel.connect();
  expect(open()).toHaveLength(1);
});

test("a close that the old line never answered does not end a subscription on the new one", async () => {
  const { channel, open, drop } = setUp();
  open();
  void channel.request("document.open", { path: "a.md" });
  const closed = channel.request("document.close", { path: "a.md" });
  drop();
  expect(open().map(({ method }) => method)).toEqual(["document.open"]);
  await closed;
});
