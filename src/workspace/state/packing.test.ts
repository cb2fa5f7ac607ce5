import { deflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { pack, unpack } from "./packing.ts";

test.each([10, 10_000, 1_000_000])("a value of %i characters comes back, also as 0.1.0 packed it", (length) => {
  const value = ["é".repeat(length)];
  expect(unpack(pack(value))).toEqual(value);
  expect(unpack(deflateRawSync(JSON.stringify(value), { level: 1 }))).toEqual(value);
});
