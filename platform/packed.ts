export interface Packed {
  bytes: Uint8Array<ArrayBuffer>;
  lengths: number[];
}

/** Many buffers as one that can be handed over. Sent one by one, each would drag along the pool it was cut from. */
export function pack(buffers: readonly Uint8Array[]): Packed {
  const lengths = buffers.map(({ length }) => length);
  const bytes = Buffer.allocUnsafeSlow(lengths.reduce((sum, length) => sum + length, 0));
  let at = 0;
  for (const buffer of buffers) {
    bytes.set(buffer, at);
    at += buffer.length;
  }
  return { bytes, lengths };
}

export function unpack({ bytes, lengths }: Packed): Uint8Array[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return bytes.subarray(end - length, end);
  });
}
