import { expect, test } from "vitest";
import { explainProviderError } from "./provider-errors.ts";

test.each([
  ['401: {"message":"Bad \\"key\\""}', /^401: Bad "key"\. .*Edit the connection/],
  ['429 {"error":{"message":"You exceeded your quota."}}', /^429 You exceeded your quota\. Check your plan/],
  ["429 Too many requests", /Wait a minute/],
  ["400 This model's maximum context length is 8192 tokens", /\/compact/],
  ["400 gemma does not support tools", /cannot call tools/],
  ["Connection error.", /could not be reached/],
  ["529 {overloaded", /^529 \{overloaded\. .*fault of its own/],
  ["connect ECONNREFUSED 127.0.0.1:11434", /^Nothing is listening at that address\. The provider could not/],
  ["terminated (UND_ERR_SOCKET: other side closed)", /^The connection broke off\. /],
  ["getaddrinfo ENOTFOUND example.test", /^The server's name was not found\. /],
  [
    "502 <html><head><title>502 Bad Gateway</title></head><body>Sign in { a: 401 }</body></html>",
    /^502 The server sent a web page, “502 Bad Gateway”\. The provider has a fault of its own[^<]*$/,
  ],
  ["Something new", /^Something new\. Send again/],
])("%s says what to do", (said, advice) => {
  expect(explainProviderError(said)).toMatch(advice);
});
