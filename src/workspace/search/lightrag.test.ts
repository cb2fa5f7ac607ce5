import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, getDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { askLightRag } from "./lightrag.ts";

test("the first connection already has long enough for a slow link", async () => {
  const server = createServer((_, response) => response.end(JSON.stringify({ data: { chunks: [] } })));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const allowed: number[] = [];
  const onSocket = () => allowed.push(getDefaultAutoSelectFamilyAttemptTimeout());
  subscribe("net.client.socket", onSocket);
  onTestFinished(() => {
    unsubscribe("net.client.socket", onSocket);
    server.close().closeAllConnections();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  expect(await askLightRag({ url }, "budget", 5)).toEqual({ chunks: [] });
  expect(allowed).toEqual([1_500]);
});
