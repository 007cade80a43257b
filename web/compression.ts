import zlib from "node:zlib";
import { UserError } from "../platform/errors.js";

/** Content that unpacks to more than its limit. */
export class TooLarge extends UserError {
  constructor(maxBytes: number) {
    super(`it is larger than the limit of ${maxBytes.toLocaleString("en")} bytes`);
  }
}

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

// Like browsers, take what a stream holds even if its end marker is missing.
const ZLIB = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
const BROTLI = { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH };
const GZIP_OR_ZLIB = { whole: zlib.unzipSync, stream: zlib.createUnzip, options: ZLIB };
const RAW_DEFLATE = { whole: zlib.inflateRawSync, stream: zlib.createInflateRaw, options: ZLIB };
const BR = { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress, options: BROTLI };
const MAX_CODINGS = 2;

function codecFor(coding: string, bytes: Buffer) {
  if (coding === "br") return BR;
  // Servers send "deflate" both with and without the zlib header.
  return coding === "deflate" && ((bytes[0] ?? 0) & 0x0f) !== 8 ? RAW_DEFLATE : GZIP_OR_ZLIB;
}

function codingsOf(contentEncoding: string): string[] {
  const codings = contentEncoding.toLowerCase().match(/\b(?:gzip|deflate|br|zstd|compress)\b/g) ?? [];
  if (codings.length > MAX_CODINGS || codings.some((coding) => coding === "zstd" || coding === "compress")) {
    throw new UserError(`Freshet does not read the content encoding "${codings.join(", ")}"`);
  }
  return codings.toReversed();
}

/** Undoes a `Content-Encoding`, and stops with `TooLarge` as soon as the result passes `maxBytes`. */
export function decompress(bytes: Buffer, contentEncoding: string, maxBytes: number): Buffer {
  let content = bytes;
  for (const coding of codingsOf(contentEncoding)) {
    const { whole, options } = codecFor(coding, content);
    try {
      content = whole(content, { ...options, maxOutputLength: maxBytes });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw new TooLarge(maxBytes);
      throw new UserError(`its ${coding} compression is damaged`, { cause: error });
    }
  }
  if (content.length > maxBytes) throw new TooLarge(maxBytes);
  return content;
}

/** Undoes a `Content-Encoding` as far as the first `maxBytes`. */
export async function decompressStart(bytes: Buffer, contentEncoding: string, maxBytes: number): Promise<Buffer> {
  let content = bytes;
  for (const coding of codingsOf(contentEncoding)) {
    const { stream, options } = codecFor(coding, content);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream(options).end(content)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= maxBytes) break;
    }
    content = Buffer.concat(chunks);
  }
  return content.subarray(0, maxBytes);
}
