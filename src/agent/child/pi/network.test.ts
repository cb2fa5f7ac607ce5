import { getDefaultAutoSelectFamilyAttemptTimeout, setDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { setUpNetwork } from "./network.ts";

test("a slow link gets two seconds for each address, with no proxy too", () => {
  const before = getDefaultAutoSelectFamilyAttemptTimeout();
  onTestFinished(() => setDefaultAutoSelectFamilyAttemptTimeout(before));
  setUpNetwork({});
  expect(getDefaultAutoSelectFamilyAttemptTimeout()).toBe(2_000);
});
