import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gunzipSync, gzip, gzipSync } from "node:zlib";

/** Below this, handing the work to another thread costs more than doing it. */
const INLINE_BYTES = 256 << 10;
const FASTEST = { level: 1 };

/** A body as topics and the repository hold it. */
export const packBody = (body: Buffer): Buffer | Promise<Buffer> =>
  body.length < INLINE_BYTES ? gzipSync(body, FASTEST) : promisify(gzip)(body, FASTEST);

export const unpackBody = (packed: Buffer): Buffer => gunzipSync(packed);

export function checksumOf(...parts: (Buffer | string)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 32);
}
