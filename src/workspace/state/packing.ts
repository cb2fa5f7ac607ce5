import { hash } from "node:crypto";
import { promisify } from "node:util";
import {
  constants,
  deflateRawSync,
  inflateRawSync,
  zstdCompress,
  zstdCompressSync,
  zstdDecompressSync,
} from "node:zlib";

/** A column that holds JSON: as text while it is small, compressed when that pays. */
export type Packed = string | Uint8Array;

const WORTH_DEFLATING = 2048;
/** Deflating takes some 25 ms for each megabyte of pictures, while all other calls wait. */
const TOO_LONG_TO_DEFLATE = 2 ** 19;
const ZSTD = { chunkSize: 2 ** 18, params: { [constants.ZSTD_c_compressionLevel]: 1 } };
/** No deflated stream starts so. */
const ZSTD_START = [0x28, 0xb5, 0x2f, 0xfd];

export function pack(value: unknown): Packed {
  const json = JSON.stringify(value);
  if (json.length < WORTH_DEFLATING) return json;
  return json.length < TOO_LONG_TO_DEFLATE ? deflateRawSync(json, { level: 1 }) : zstdCompressSync(json, ZSTD);
}

export function unpack<T>(packed: Packed): T {
  if (typeof packed === "string") return JSON.parse(packed);
  const isZstd = ZSTD_START.every((byte, at) => packed[at] === byte);
  return JSON.parse((isZstd ? zstdDecompressSync(packed) : inflateRawSync(packed)).toString());
}

/** What a content is stored under. It begins with its version, which alone is too short to rule out a mix-up. */
export const keyOf = (content: string | Uint8Array): string => hash("sha256", content).slice(0, 24);

/** A whole project passes through this at its first start, so time counts for more than room. */
const QUICKLY = {
  chunkSize: 2 ** 18,
  params: { [constants.ZSTD_c_compressionLevel]: -2, [constants.ZSTD_c_checksumFlag]: 1 },
};

/** The body of a row of `packs`. */
export const compress = (bytes: Uint8Array): Buffer => zstdCompressSync(bytes, QUICKLY);

/**
 * Lends the compressed bytes to `use`, and frees them at once. Left to the collector, a large project's pile up by tens
 * of megabytes, which the allocator never gives back.
 */
export function withCompressed(bytes: Uint8Array, use: (body: Buffer) => void): void {
  // Room for all of it in one buffer, which is too large to come from Node's shared pool.
  const chunkSize = bytes.length + (bytes.length >> 7) + Buffer.poolSize;
  const body = zstdCompressSync(bytes, { ...QUICKLY, chunkSize });
  use(body);
  (body.buffer as ArrayBuffer).transfer(0);
}

export const compressOffThread = (bytes: Uint8Array): Promise<Buffer> => promisify(zstdCompress)(bytes, QUICKLY);
