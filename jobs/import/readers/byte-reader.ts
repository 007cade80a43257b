const NEWLINE = 0x0a;

/** Reads a stream by lines or by counts of bytes, and holds no more than the caller asks to keep. */
export function createByteReader(stream: AsyncIterable<Buffer>) {
  const chunks = stream[Symbol.asyncIterator]();
  let pending: Buffer = Buffer.alloc(0);

  async function refill(): Promise<boolean> {
    while (pending.length === 0) {
      const next = await chunks.next();
      if (next.done) return false;
      pending = next.value;
    }
    return true;
  }

  /** Consumes bytes until `endIn` finds the end in a chunk. `size` counts all of them, kept or not. */
  async function consume(keep: number, endIn: (chunk: Buffer, size: number) => number) {
    const kept: Buffer[] = [];
    let size = 0;
    while (pending.length > 0 || (await refill())) {
      const end = endIn(pending, size);
      const part = end < 0 ? pending : pending.subarray(0, end);
      if (size < keep) kept.push(part.subarray(0, keep - size));
      size += part.length;
      pending = pending.subarray(part.length);
      if (end >= 0) break;
    }
    return { bytes: Buffer.concat(kept), size };
  }

  return {
    /** The next line with its ending. Its size is 0 only at the end of the stream. */
    line: (keep: number) => consume(keep, (chunk) => chunk.indexOf(NEWLINE) + 1 || -1),
    take: (count: number, keep: number) =>
      consume(keep, (chunk, size) => (size + chunk.length >= count ? count - size : -1)),
  };
}

export type ByteReader = ReturnType<typeof createByteReader>;
