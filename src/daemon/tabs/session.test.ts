import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { toFailure } from "../../model/errors.ts";
import { VIEW_REQUESTS } from "../../model/wire/conversation.ts";
import { DRAWER_REQUESTS } from "../../model/wire/drawer.ts";
import { REQUESTS } from "../../model/wire/index.ts";
import { openTestWorkspace } from "../../workspace/testing/workspace.ts";
import { Drawer } from "../drawer/drawer.ts";
import { idleTimer } from "../lifecycle/when-to-stop.ts";
import { serveView } from "./embedded.ts";
import { requestOnce, TabSession } from "./session.ts";

const SEED = 13;
const word = fc.constantFrom("plan.md", "board.canvas", "a", "missing/b.md", "a\0");
const junk = fc.constantFrom(undefined, null, true, -1, 1.5, 1e300, "a", [], [null], [[]], {}, { toString: 1 });
const operation = fc.record({
  op: fc.constantFrom("add", "update", "frame", "move"),
  id: junk,
  file: junk,
  cards: junk,
});

/** Values of a JSON schema's shape, with junk in about one place in eight. */
function nearly(schema) {
  return fc.oneof({ weight: 7, arbitrary: shaped(schema) }, { weight: 1, arbitrary: junk });
}

function shaped({ type, properties, items, anyOf, oneOf = anyOf, const: only, enum: choices = only && [only] }) {
  if (choices) return fc.constantFrom(...choices);
  if (oneOf) return fc.oneof(...oneOf.map(shaped));
  if (items) return fc.array(nearly(items), { maxLength: 2 });
  if (properties)
    return fc.record(Object.fromEntries(Object.entries(properties).map(([key, each]) => [key, nearly(each)])));
  if (!type) return fc.array(fc.oneof(operation, junk), { maxLength: 2 });
  return { string: word, boolean: fc.boolean(), null: fc.constant(null) }[type] ?? fc.nat(3);
}

async function samplesOf(request) {
  const schema = z.toJSONSchema(request.schema(), { unrepresentable: "any" });
  const samples = await fc.sample(nearly(schema), { seed: SEED, numRuns: 60 });
  return samples.map((params) => JSON.parse(JSON.stringify({ params })).params);
}

function openServices() {
  const card = { id: "a", type: "text", text: "A", x: 0, y: 0, width: 99, height: 99 };
  const { workspace, folder } = openTestWorkspace({ "plan.md": "# a\n\nText\n", "board.canvas": { nodes: [card] } });
  vi.stubEnv("HOME", folder);
  const drawer = new Drawer({ workspace, host: { plainUrl: () => "" } });
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await drawer.close();
  });
  const tokens = { agent: "agent", person: "person" };
  const idle = idleTimer(60_000, () => {});
  return {
    workspace,
    tokens,
    idle,
    log: console.error,
    isServing: () => true,
    hasDrawer: true,
    drawer: async () => drawer,
  };
}

const failureOf = (attempt) => attempt.then(() => undefined, toFailure);

test("a tab is not told to ask the person", async () => {
  const session = new TabSession(openServices(), () => {});
  const refusalOf = (method, params) =>
    new Promise((resolve) =>
      session.answer(
        1,
        () => session.run(method, params),
        ({ error }) => resolve(error.message),
      ),
    );
  const pointers = [{ kind: "whole", path: "gone.md" }];
  expect(await refusalOf("queue.add", { pointers, callId: "add" })).toMatch(/exist\. Point at what is there now\.$/);
  expect(await refusalOf("pointer.parse", { text: "onlythis://elsewhere/a.md" })).toMatch(/\. Allow that folder in/);
  expect(await refusalOf("document.open", { path: "../outside.md" })).toMatch(/\. You can allow its folder/);
  // These come inside an answer, and not as its error.
  const references = await session.run("media.resolve", { from: "../outside.md", targets: ["a.md"], as: "url" });
  expect(references).toEqual([{ state: "refused", message: expect.stringMatching(/\. You can allow its folder/) }]);
  session.close();
});

test("no request is answered with INTERNAL, and a malformed one is told its field", { tags: "slow" }, async () => {
  const services = openServices();
  const refused = new Set();
  for (const [method, request] of Object.entries(REQUESTS)) {
    for (const params of await samplesOf(request)) {
      const fault = request.schema().safeParse(params).error?.issues[0];
      // A well-formed one would start the agent's process.
      if (!fault && method in DRAWER_REQUESTS) continue;
      const failure = await failureOf(requestOnce(services, method, params));
      expect(failure?.code, `${method} ${JSON.stringify(params)} gave ${failure?.message}`).not.toBe("INTERNAL");
      if (!fault) continue;
      expect(failure).toEqual({
        code: "INVALID",
        message: expect.stringContaining(`${method}: ${fault.path.join(".")}`),
      });
      refused.add(method);
    }
  }
  expect([...refused]).toEqual(Object.keys(REQUESTS));
});

test("a view inside a chat is told which part of a call, a message or a request is malformed", async () => {
  const services = openServices();
  const call = (call) => serveView(services, { board: "board.canvas", call });
  const { session } = await call({ action: "open" });
  onTestFinished(() => call({ action: "close", session }));
  const invalid = (part) => ({ code: "INVALID", message: expect.stringContaining(part) });
  const send = (...messages) => call({ action: "send", session, messages });

  expect(await failureOf(call({ action: "poll", session, seen: "1" }))).toEqual(invalid("call.seen"));
  expect(await failureOf(send("{"))).toEqual(invalid("not JSON"));
  expect(await failureOf(send('{"id":1}'))).toEqual(invalid("method"));

  const methods = Object.keys(VIEW_REQUESTS);
  await send(...methods.map((method, id) => JSON.stringify({ id, method, params: { url: 1, name: 1, path: 1 } })));
  const { messages } = await call({ action: "poll", session, seen: 0 });
  expect(messages.map((json) => JSON.parse(json).error)).toEqual(methods.map((method) => invalid(`${method}: `)));
});
