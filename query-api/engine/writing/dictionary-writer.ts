import { ByteWriter } from "../storage/bytes.js";
import { BLOCK_KEYS, type DictionaryLayout } from "../storage/dictionary.js";
import { type Extent, SKIP_BYTES } from "../storage/postings.js";
import { withPopularity } from "../storage/sketch.js";
import type { PagedFileWriter } from "./paged-file-writer.js";

export class DictionaryWriter {
  private readonly blocks = new ByteWriter();
  private readonly index = new ByteWriter();
  private readonly sketches = new ByteWriter();
  private keys = 0;
  private readonly previous = new ByteWriter();

  /** Keys must come in rising order, each followed by `describe`. `start` is where its list lies. */
  addKey(key: Uint8Array, from: number, to: number, start: number): void {
    const { blocks, previous } = this;
    if (this.keys++ % BLOCK_KEYS === 0) {
      this.index.number(blocks.length);
      this.index.number(to - from);
      this.index.bytes(key, from, to);
      blocks.number(start);
      previous.length = 0;
    }
    const most = Math.min(previous.length, to - from);
    let shared = 0;
    while (shared < most && previous.buffer[shared] === key[from + shared]) shared++;
    blocks.number(shared);
    blocks.number(to - from - shared);
    blocks.bytes(key, from + shared, to);
    previous.length = shared;
    previous.bytes(key, from + shared, to);
  }

  /** Only the last key of a list is given its extent. */
  describe(pages: number, sketch: number, extent?: Extent): void {
    const { blocks } = this;
    this.sketches.uint32(withPopularity(sketch, pages));
    blocks.number(pages);
    blocks.number(extent?.postingsBytes ?? 0);
    if (!extent) return;
    blocks.number(extent.positionsBytes);
    if (extent.postingsBytes > SKIP_BYTES) blocks.number(extent.skips);
  }

  finish(file: PagedFileWriter): DictionaryLayout {
    const blocksAt = file.length;
    file.write(this.blocks.view());
    const indexAt = file.length;
    file.write(this.index.view());
    file.align();
    const sketchesAt = file.length;
    file.write(this.sketches.view());
    return { keys: this.keys, blocksAt, indexAt, indexBytes: this.index.length, sketchesAt };
  }
}
