import type { Message } from "./log.js";

/** Room for one batch of messages after another. Each 64 MB of new buffers would cost a full garbage collection. */
export class Room {
  private readonly reused: Buffer;
  private used = 0;

  constructor(bytes: number) {
    this.reused = Buffer.allocUnsafeSlow(bytes);
  }

  /** All that was taken before is overwritten from now on. */
  reset(): void {
    this.used = 0;
  }

  take(bytes: number): Buffer {
    if (this.used + bytes > this.reused.length) return Buffer.allocUnsafe(bytes);
    this.used += bytes;
    return this.reused.subarray(this.used - bytes, this.used);
  }
}

export function pack({ key, head, value }: Message, room: Room): Buffer {
  const headAt = 4 + Buffer.byteLength(key);
  const valueAt = headAt + (head?.length ?? 0);
  const packed = room.take(valueAt + value.length);
  packed.writeUInt32BE(headAt - 4);
  packed.write(key, 4);
  if (head) packed.set(head, headAt);
  packed.set(value, valueAt);
  return packed;
}

/** Takes lmdb's own memory, which the next read overwrites, and whose `length` alone says where the message ends. */
export function unpack({ buffer, byteOffset, length }: Uint8Array, room: Room): { key: string; value: Buffer } {
  const lent = Buffer.from(buffer, byteOffset, length);
  const valueAt = 4 + lent.readUInt32BE();
  const value = room.take(lent.length - valueAt);
  lent.copy(value, 0, valueAt);
  return { key: lent.toString("utf8", 4, valueAt), value };
}
