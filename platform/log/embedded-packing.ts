import type { Message } from "./log.js";

const REUSED_BYTES = 4 << 20;

/** Lays messages out for one write after another. Each 64 MB of new buffers would cost a full garbage collection. */
export class Packer {
  private readonly reused = Buffer.allocUnsafeSlow(REUSED_BYTES);
  private used = 0;

  /** All that was packed before is overwritten from now on. */
  reset(): void {
    this.used = 0;
  }

  pack({ key, value }: Message): Buffer {
    const keyBytes = Buffer.byteLength(key);
    const bytes = 4 + keyBytes + value.length;
    const fits = this.used + bytes <= REUSED_BYTES;
    const packed = fits ? this.reused.subarray(this.used, this.used + bytes) : Buffer.allocUnsafe(bytes);
    if (fits) this.used += bytes;
    packed.writeUInt32BE(keyBytes);
    packed.write(key, 4);
    packed.set(value, 4 + keyBytes);
    return packed;
  }
}

export function unpack(packed: Buffer): Pick<Message, "key" | "value"> {
  const valueAt = 4 + packed.readUInt32BE();
  return { key: packed.toString("utf8", 4, valueAt), value: packed.subarray(valueAt) };
}
