import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Position } from "../../../platform/log/log.js";
import { CorruptIndex } from "./paged-file.js";

/** Raise this with any change to the files, or to the weights that are folded into them. */
const FORMAT = 9;
const MANIFEST_NAME = "manifest";

/** The one file that changes. Replacing it is the commit. */
export interface Manifest {
  /** New whenever the index starts from nothing, which tells a searcher to forget all that it knows. */
  epoch: string;
  segments: number[];
  nextSegment: number;
  checkpoint?: Position;
}

export const isMissing = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "ENOENT";

const firstLine = (json: string) => `Freshet index ${FORMAT} ${crc32(json)}`;

export function readManifest(folder: string): Manifest | undefined {
  const path = join(folder, MANIFEST_NAME);
  try {
    const [header, json = ""] = readFileSync(path, "utf8").split("\n");
    if (header !== firstLine(json)) throw new CorruptIndex(`The index file ${path} is damaged or of another format.`);
    return JSON.parse(json);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Nothing is synced: a killed process loses no write, and what a power cut damages fails its checksum and is rebuilt. */
export function writeManifest(folder: string, manifest: Manifest): void {
  const path = join(folder, MANIFEST_NAME);
  const json = JSON.stringify(manifest);
  writeFileSync(`${path}.new`, `${firstLine(json)}\n${json}`);
  renameSync(`${path}.new`, path);
}
