import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import xxhash from "xxhash-wasm";
import type { Position } from "../../platform/log/log.js";
import type { PageAnchors, RankUpdated } from "../../schemas/records/graph.js";
import type { PageTokens } from "../../schemas/records/tokens.js";
import { Catalog, type Opened } from "./storage/catalog.js";
import { type Manifest, readManifest, writeManifest } from "./storage/manifest.js";
import { PageCache } from "./storage/page-cache.js";
import { CorruptIndex } from "./storage/paged-file.js";
import { type Kind, type Segment, segmentPath } from "./storage/segment.js";
import { Inverter } from "./writing/inverter.js";
import { Merger } from "./writing/merger.js";
import { type Encoder, encodeAnchors, encodeRank, pageEncoder } from "./writing/records.js";
import { SegmentWriter } from "./writing/segment-writer.js";
import { TextCoder } from "./writing/text-coder.js";
import { type Versioned, Versions } from "./writing/versions.js";

export { CorruptIndex };

/** Each is read once, a record at a time, so it may decode its records as they are asked for. */
export interface Changes {
  pages: Iterable<PageTokens>;
  anchors: Iterable<PageAnchors>;
  ranks: Iterable<RankUpdated>;
}

/** This much is checked at the start. The rest is checked as it is read. */
const VERIFIED_BYTES = 32 * 2 ** 20;
/** Past this many segments, a write waits for merges to catch up. */
const MOST_SEGMENTS = 96;

const emptyManifest = (): Manifest => ({ epoch: randomUUID(), segments: [], nextSegment: 1 });

/** The only one that changes the serving index in a folder. */
export class IndexWriter {
  /** Called when a merge has changed the list of segments. */
  onChange?: () => void;

  private manifest = emptyManifest();
  private catalog!: Catalog;
  private versions!: Versions;
  private coder!: TextCoder;
  /** Damage that a merge came upon, which every later write reports. */
  private damage?: CorruptIndex;
  private readonly inverter = new Inverter();
  private readonly merger = new Merger({
    segmentsOf: (kind) => [...this.catalog.shelves[kind].segments.values()],
    startSegment: (kind) => this.startSegment(kind),
    replace: (sources, merged) => {
      this.commit([merged], sources, this.checkpoint);
      this.onChange?.();
    },
    // Anything else, such as a full disk, is met again by the next write, after which the merge is tried again.
    failed: (error) => {
      if (error instanceof CorruptIndex) this.damage = error;
    },
  });

  private constructor(
    private readonly folder: string,
    private readonly idOf: (url: string) => bigint,
  ) {}

  static async open(folder: string): Promise<IndexWriter> {
    const writer = new IndexWriter(folder, (await xxhash()).h64);
    try {
      const manifest = readManifest(folder);
      // Without a checkpoint it is a rebuild that was cut short, and may hold pages that are gone by now.
      if (manifest?.checkpoint) writer.load(manifest);
      else writer.clear();
    } catch (error) {
      if (!(error instanceof CorruptIndex)) throw error;
      writer.clear();
    }
    return writer;
  }

  /** How far in the log the index is. Undefined for an index that must be built: new, cleared or found damaged. */
  get checkpoint(): Position | undefined {
    return this.manifest.checkpoint;
  }

  /** Adds all of the changes and the checkpoint, or none. It rejects with `CorruptIndex` once damage has been found. */
  async apply({ pages, anchors, ranks }: Changes, checkpoint = this.checkpoint): Promise<void> {
    while (this.manifest.segments.length > MOST_SEGMENTS && this.merger.work(10)) await setImmediate();
    if (this.damage) throw this.damage;
    const added: number[] = [];
    try {
      added.push(...this.write("pages", pages, pageEncoder(this.coder)));
      added.push(...this.write("anchors", anchors, encodeAnchors));
      added.push(...this.write("ranks", ranks, encodeRank));
    } catch (error) {
      this.deleteFiles(added);
      throw error;
    }
    this.commit(added, [], checkpoint);
    if (added.length > 0) this.merger.afterWrite();
  }

  /** Does now all the merging that would be done at rest. */
  async settle(): Promise<void> {
    while (this.merger.work(10, true)) await setImmediate();
    if (this.damage) throw this.damage;
  }

  clear(): void {
    this.close();
    this.damage = undefined;
    const manifest = emptyManifest();
    mkdirSync(this.folder, { recursive: true });
    writeManifest(this.folder, manifest);
    this.load(manifest);
  }

  close(): void {
    this.merger.stop();
    this.catalog?.keepOnly([]);
  }

  private load(manifest: Manifest): void {
    this.manifest = manifest;
    // Merges read each file straight through, past the cache.
    this.catalog = new Catalog(this.folder, new PageCache(0));
    this.coder = new TextCoder();
    this.versions = new Versions(this.idOf);
    let verified = 0;
    for (const id of manifest.segments.toReversed()) {
      const [opened] = this.catalog.open([id]);
      this.catalog.add(opened);
      this.versions.learn(opened);
      this.coder.learn(opened.symbols);
      verified += opened.segment.file.length;
      if (verified <= VERIFIED_BYTES) opened.segment.file.verify();
    }
    const inUse = new Set(manifest.segments.map((id) => segmentPath(this.folder, id)));
    for (const path of readdirSync(this.folder).map((name) => join(this.folder, name))) {
      if (path.endsWith(".segment") && !inUse.has(path)) rmSync(path);
    }
    this.merger.afterWrite();
  }

  private startSegment(kind: Kind): SegmentWriter {
    return new SegmentWriter(this.folder, this.manifest.nextSegment++, kind);
  }

  /** Returns the number of the new segment, unless no record was news. */
  private write<Record extends Versioned>(kind: Kind, records: Iterable<Record>, encode: Encoder<Record>): number[] {
    const { inverter } = this;
    let segment: SegmentWriter | undefined;
    inverter.startSegment();
    try {
      for (const [record, columns] of this.versions.admit(kind, records, this.manifest.nextSegment)) {
        segment ??= this.startSegment(kind);
        inverter.startRow();
        segment.addRow([...columns, ...encode(record, inverter, segment)]);
      }
      if (!segment) return [];
      inverter.writeTo(segment);
      if (kind === "pages") segment.symbols.bytes(this.coder.unsaved.view());
      segment.finish();
      return [segment.id];
    } catch (error) {
      segment?.file.abandon();
      throw error;
    }
  }

  private commit(added: number[], merged: Segment[], checkpoint: Position | undefined): void {
    const dropped = merged.map(({ id }) => id);
    const segments = [...this.manifest.segments.filter((id) => !dropped.includes(id)), ...added];
    const manifest = { ...this.manifest, segments, checkpoint };
    let opened: Opened[] = [];
    try {
      opened = this.catalog.open(added);
      writeManifest(this.folder, manifest);
    } catch (error) {
      for (const { segment } of opened) segment.file.close();
      this.deleteFiles(added);
      throw error;
    }
    this.manifest = manifest;
    for (const each of opened) {
      this.catalog.add(each);
      if (merged.length > 0) continue;
      this.versions.learn(each);
      if (each.segment.kind === "pages") this.coder.unsaved.length = 0;
    }
    this.catalog.keepOnly(segments);
    this.deleteFiles(dropped);
  }

  private deleteFiles(ids: number[]): void {
    for (const id of ids) rmSync(segmentPath(this.folder, id), { force: true });
  }
}
