import { expect, test } from "vitest";
import { VIEW_MESSAGE_BYTES } from "../../model/wire/view.ts";
import { Mailbox } from "./mailbox.ts";

test("a poll waits for a message, and gets it again until a later poll has seen it", async () => {
  const mailbox = new Mailbox();
  const waiting = mailbox.take(0, 60_000);
  mailbox.put("a");
  expect(await waiting).toEqual(["a"]);
  mailbox.put("b");
  expect(await mailbox.take(0, 0)).toEqual(["a", "b"]);
  expect(await mailbox.take(1, 0)).toEqual(["b"]);
  expect(await mailbox.take(2, 0)).toEqual([]);
  expect(mailbox.backlog).toBe(0);
});

test("one answer holds no more bytes than a host will carry", async () => {
  const mailbox = new Mailbox();
  for (let count = 0; count < 3; count++) mailbox.put("é".repeat(VIEW_MESSAGE_BYTES / 4));
  expect(await mailbox.take(0, 0)).toHaveLength(2);
  expect(await mailbox.take(2, 0)).toHaveLength(1);
});
