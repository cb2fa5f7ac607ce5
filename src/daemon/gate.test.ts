import { afterEach, expect, test, vi } from "vitest";
import { Gate } from "./gate.ts";

const gate = new Gate({ agent: "agent-token", person: "person-token" });
const judge = (path: string, headers: object) => {
  const verdict = gate.judge("GET", path, { host: "127.0.0.1:4399", ...headers });
  return "status" in verdict ? verdict.status : verdict.bearer;
};

afterEach(() => vi.useRealTimers());

test.each(["127.0.0.1:4399", "localhost:8080", "LOCALHOST", "[::1]:1"])("A1: %s is a loopback host", (host) => {
  expect(judge("/", { host, origin: `http://${host}` })).toBe("anyone");
});

test.each([undefined, "example.com", "localhost.example.com", "127.0.0.1.example.com:4399", "a@localhost", "0.0.0.0"])(
  "A1: the host %s is refused, even for the app's files",
  (host) => expect(judge("/", { host })).toBe(403),
);

test.each(["null", "", "http://127.0.0.1:4400", "http://localhost:4399", "https://127.0.0.1:4399"])(
  "A1: the origin '%s' is refused, even with the person's token",
  (origin) => expect(judge("/api/session", { origin, authorization: "Bearer person-token" })).toBe(403),
);

test("A1: a route that the gate has never heard of is the person's", () => {
  const verdicts = ["", "Bearer agent-token", "Bearer person-token"].map((authorization) =>
    judge("/api/new", { authorization }),
  );
  expect(verdicts).toEqual([401, 403, "person"]);
});

test("A1: a ticket works once, and for five minutes", () => {
  vi.useFakeTimers();
  const [used, late] = [gate.issueTicket(), gate.issueTicket()];
  vi.advanceTimersByTime(5 * 60_000 - 1);
  expect([gate.redeemTicket(""), gate.redeemTicket(used), gate.redeemTicket(used)]).toEqual([
    undefined,
    "person-token",
    undefined,
  ]);
  vi.advanceTimersByTime(1);
  expect(gate.redeemTicket(late)).toBeUndefined();
});
