import { deflateRawSync, inflateRawSync } from "node:zlib";

/** A column that holds JSON: as text while it is small, deflated when that pays. */
export type Packed = string | Uint8Array;

const WORTH_DEFLATING = 2048;

export function pack(value: unknown): Packed {
  const json = JSON.stringify(value);
  return json.length < WORTH_DEFLATING ? json : deflateRawSync(json, { level: 1 });
}

export const unpack = <T>(packed: Packed): T =>
  JSON.parse(typeof packed === "string" ? packed : inflateRawSync(packed).toString());
