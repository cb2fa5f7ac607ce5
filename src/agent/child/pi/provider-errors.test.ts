import { expect, test } from "vitest";
import { explainProviderError } from "./provider-errors.ts";

test.each([
  ['401: {"message":"Bad \\"key\\""}', /^401: Bad "key"\. .*Connect it again/],
  ['429 {"error":{"message":"You exceeded your quota."}}', /^429 You exceeded your quota\. Check your plan/],
  ["429 Too many requests", /Wait a minute/],
  ["400 This model's maximum context length is 8192 tokens", /\/compact/],
  ["400 gemma does not support tools", /cannot call tools/],
  ["Connection error.", /could not be reached/],
  ["529 {overloaded", /^529 \{overloaded\. .*fault of its own/],
  ["Something new", /^Something new\. Send again/],
])("%s says what to do", (said, advice) => {
  expect(explainProviderError(said)).toMatch(advice);
});
