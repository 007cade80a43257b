import { KINDS, type Kind, type Segment } from "../storage/segment.js";
import { merge } from "./merge.js";
import { bytesOf, chooseMerge } from "./merge-policy.js";
import type { SegmentWriter } from "./segment-writer.js";

/** Merging gives the thread back this often, so a write never waits longer. */
const SLICE_MS = 10;
const REST_AFTER_MS = 1500;

export interface MergeHost {
  segmentsOf(kind: Kind): Segment[];
  startSegment(kind: Kind): SegmentWriter;
  replace(sources: Segment[], merged: number): void;
  failed(error: unknown): void;
}

interface Job {
  sources: Segment[];
  merged: SegmentWriter;
  bytes: number;
  steps: Generator<void>;
}

/** Runs merges in slices between the writer's other work, the smallest first, so a large one holds up no other. */
export class Merger {
  private jobs: Job[] = [];
  private slice?: NodeJS.Immediate;
  private rest?: NodeJS.Timeout;
  private atRest = false;

  constructor(private readonly host: MergeHost) {}

  private isMerging(segment: Segment): boolean {
    return this.jobs.some(({ sources }) => sources.includes(segment));
  }

  afterWrite(): void {
    this.atRest = false;
    clearTimeout(this.rest);
    this.rest = setTimeout(() => {
      this.atRest = true;
      this.schedule();
    }, REST_AFTER_MS).unref();
    this.schedule();
  }

  /** Merges for about this long. Returns whether there is more to do. */
  work(milliseconds: number, atRest = this.atRest): boolean {
    const deadline = performance.now() + milliseconds;
    try {
      for (this.plan(atRest); this.jobs.length > 0 && performance.now() < deadline; ) {
        const [{ steps, sources, merged }] = this.jobs;
        if (!steps.next().done) continue;
        this.jobs.shift();
        this.host.replace(sources, merged.id);
        this.plan(atRest);
      }
    } catch (error) {
      this.stop();
      this.host.failed(error);
    }
    return this.jobs.length > 0;
  }

  private schedule(): void {
    this.slice ??= setImmediate(() => {
      this.slice = undefined;
      if (this.work(SLICE_MS)) this.schedule();
    });
  }

  private plan(atRest: boolean): void {
    for (const kind of KINDS) {
      const free = this.host.segmentsOf(kind).filter((segment) => !this.isMerging(segment));
      const sources = chooseMerge(free, atRest && this.jobs.length === 0);
      if (!sources) continue;
      const merged = this.host.startSegment(kind);
      this.jobs.push({ sources, merged, bytes: bytesOf(sources), steps: merge(sources, merged) });
    }
    this.jobs.sort((a, b) => a.bytes - b.bytes);
  }

  stop(): void {
    clearImmediate(this.slice);
    clearTimeout(this.rest);
    this.slice = undefined;
    for (const { merged } of this.jobs.splice(0)) merged.file.abandon();
  }
}
