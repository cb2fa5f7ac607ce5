import { afterEach, expect, test, vi } from "vitest";
import { mediaUrl, pathInMediaUrl } from "./tokens.ts";

const tokens = { agent: "agent-token", person: "person-token" };
const HOUR = 3_600_000;

afterEach(() => vi.useRealTimers());

test.each([0, 23.99])("A1: a media URL made at hour %d works for a day, and not after two", (hour) => {
  vi.setSystemTime(hour * HOUR);
  const url = mediaUrl(tokens, "a b.png", "1");
  vi.setSystemTime((hour + 24) * HOUR);
  expect(pathInMediaUrl(tokens, url)).toBe("a b.png");
  vi.setSystemTime((hour + 48) * HOUR);
  expect(() => pathInMediaUrl(tokens, url)).toThrow(/expired/);
  expect(() => pathInMediaUrl(tokens, url.replace(/signature=\d+/, "$&0"))).toThrow(/not signed/);
});

test("a media URL stays the same through a day, so that the browser's cache serves it", () => {
  const urls = [1, 23].map((hour) => {
    vi.setSystemTime(hour * HOUR);
    return mediaUrl(tokens, "a.png", "1");
  });
  expect(urls[0]).toBe(urls[1]);
});
