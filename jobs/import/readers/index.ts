import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline, Readable, type Transform } from "node:stream";
import { createGunzip } from "node:zlib";
import { DecodeStream } from "encoding-sniffer";
import { messageOf, UserError } from "../../../platform/errors.js";
import { isGzip } from "../../../web/compression.js";
import { parseUserUrl } from "../../../web/url.js";
import { createByteReader } from "./byte-reader.js";
import { readFolder } from "./folder.js";
import type { Imported, ImportOptions } from "./imported.js";
import { readJsonLines } from "./json-lines.js";
import { readWarc } from "./warc.js";

export type { ImportedPage, ImportProblem } from "./imported.js";

const MAX_RECORD_BYTES = 32 * 1024 * 1024;
const HEAD_BYTES = 4096;

interface Peeked {
  head: Buffer;
  /** Everything, including the head. */
  chunks: AsyncIterable<Buffer>;
}

/** Looks at the start of a stream without opening it twice, so a pipe can be imported too. */
async function peek(stream: AsyncIterable<Buffer | string>): Promise<Peeked> {
  const source = stream[Symbol.asyncIterator]();
  const next = async () => {
    const { done, value } = await source.next();
    return done ? undefined : typeof value === "string" ? Buffer.from(value) : (value as Buffer);
  };
  let head = Buffer.alloc(0);
  for (let chunk = await next(); chunk; chunk = head.length < HEAD_BYTES ? await next() : undefined) {
    head = Buffer.concat([head, chunk]);
  }
  async function* chunks() {
    for (let chunk: Buffer | undefined = head; chunk; chunk = await next()) yield chunk;
  }
  return { head, chunks: chunks() };
}

// An error reaches whoever reads the transform, so the callback has nothing to do.
const through = ({ chunks }: Peeked, transform: Transform) =>
  peek(pipeline(Readable.from(chunks), transform, () => {}));

async function contentOf(file: Readable): Promise<Peeked> {
  const stored = await peek(file);
  const content = isGzip(stored.head) ? await through(stored, createGunzip({ chunkSize: 64 * 1024 })) : stored;
  const isUtf16 = /^(?:fffe|feff)/.test(content.head.toString("hex", 0, 2));
  return isUtf16 ? through(content, new DecodeStream()) : content;
}

function readerFor(path: string, head: Buffer) {
  const start = head.toString("utf8", 0, HEAD_BYTES).trimStart();
  if (start.startsWith("WARC/")) return readWarc;
  if (/^(?:\[\s*)?\{\s*[\r\n]|^\[[ \t]*\{/.test(start)) {
    throw new UserError(`${path} is JSON, but not with one record on each line. Convert it with jq -c.`);
  }
  if (start === "" || /^[ \t]*\{\s*"/m.test(start) || /\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(path)) return readJsonLines;
  throw new UserError(
    `${path} is not WARC or JSON Lines. Import documents by their folder with --base-url, or submit a list of URLs.`,
  );
}

function cannotRead(path: string, error: unknown): UserError {
  const { code = "" } = error as NodeJS.ErrnoException;
  if (code === "ENOENT") return new UserError(`${path} does not exist.`);
  const cause = code.startsWith("Z_") ? "its gzip compression is damaged or cut short" : messageOf(error);
  return new UserError(`${path} cannot be read: ${cause}.`);
}

async function* readFile(path: string, options: ImportOptions): AsyncGenerator<Imported> {
  const file = createReadStream(path);
  let place = path;
  try {
    const { head, chunks } = await contentOf(file);
    for await (const record of readerFor(path, head)(createByteReader(chunks), path, options)) {
      place = record.place;
      yield record;
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (place === path) throw cannotRead(path, error);
    yield { place, problem: `nothing after this was read. ${cannotRead(path, error).message}` };
  } finally {
    file.destroy();
  }
}

/**
 * Streams the pages of a WARC file, a JSON Lines file or a folder, and a problem for each record that cannot be read.
 * Throws `UserError` if nothing at the path can be read.
 */
export async function* readImport(
  path: string,
  { baseUrl: typedBase, maxBytes = MAX_RECORD_BYTES }: Partial<ImportOptions> = {},
): AsyncGenerator<Imported> {
  const baseUrl = typedBase && parseUserUrl(typedBase).replace(/\/?(?:\?.*)?$/, "/");
  const found = await stat(path).catch((error) => Promise.reject(cannotRead(path, error)));
  let records: AsyncIterable<Imported>;
  if (!found.isDirectory()) records = readFile(path, { baseUrl, maxBytes });
  else if (baseUrl) records = readFolder(path, baseUrl, maxBytes);
  else throw new UserError(`${path} is a folder: give --base-url, the address at which its files are served.`);

  let isEmpty = true;
  for await (const record of records) {
    isEmpty = false;
    yield record;
  }
  if (isEmpty) yield { place: path, problem: "it holds no pages" };
}
