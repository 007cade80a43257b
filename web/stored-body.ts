import { createHash } from "node:crypto";
import { compressSync, uncompressSync } from "lz4-napi";

/** A body as topics and the repository hold it. */
export const packBody = (body: Buffer): Buffer => compressSync(body);

export const unpackBody = (packed: Buffer): Buffer => uncompressSync(packed);

export function checksumOf(...parts: (Buffer | string)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 32);
}
