import { messageOf } from "../../../platform/errors.js";
import { decompress, isGzip, TooLarge } from "../../../web/compression.js";
import { normalizeUrl } from "../../../web/url.js";
import type { ByteReader } from "./byte-reader.js";
import { type Imported, type ImportOptions, importedPage } from "./imported.js";

const MAX_HEADER_BYTES = 64 * 1024;
const RECORD_START = /^WARC\/\d+\.\d+\s*$/;

type Fields = Map<string, string>;

/** Names are in lower case, and the values of a repeated field are joined by a newline. */
function fieldsOf(header: string): Fields {
  const fields: Fields = new Map();
  for (const [, name = "", value = ""] of header.replace(/\r?\n[ \t]+/g, " ").matchAll(/^([\w-]+):(.*)/gm)) {
    const earlier = fields.get(name.toLowerCase());
    fields.set(name.toLowerCase(), earlier ? `${earlier}\n${value.trim()}` : value.trim());
  }
  return fields;
}

/** Some archivers store a payload without its chunk framing but keep the header, so unframed bytes pass unchanged. */
function withoutChunks(payload: Buffer): Buffer {
  const chunks: Buffer[] = [];
  for (let at = 0; at < payload.length; ) {
    const frame = /^(?:\r?\n)?([0-9a-f]{1,8})[ \t]*(?:;.*)?\r?\n/i.exec(payload.toString("latin1", at, at + 256));
    if (!frame && at === 0) return payload;
    if (!frame) throw new Error("its chunked body is damaged");
    const [start, size] = [at + frame[0].length, Number.parseInt(frame[1] as string, 16)];
    if (size === 0) break;
    chunks.push(payload.subarray(start, start + size));
    at = start + size;
  }
  return Buffer.concat(chunks);
}

/** The content of a stored HTTP answer, or undefined for a redirect or an error. */
function readResponse(block: Buffer, maxBytes: number) {
  const head = /^(?:HTTP\/\S+ 1\d\d.*?\r?\n\r?\n)*HTTP\/\S+ +(\d{3})(.*?)(?:\r?\n\r?\n|$)/s.exec(
    block.toString("latin1", 0, MAX_HEADER_BYTES),
  );
  if (!head) throw new Error("it holds no HTTP answer");
  if (head[1] !== "200" && head[1] !== "203") return undefined;
  const headers = fieldsOf(head[2] as string);
  const stored = block.subarray(head[0].length);
  const payload = /chunked/i.test(headers.get("transfer-encoding") ?? "") ? withoutChunks(stored) : stored;
  const encoding = headers.get("content-encoding") ?? "";
  const isStoredUnpacked = /^(?:x-)?gzip$/i.test(encoding) && !isGzip(payload);
  return {
    body: decompress(payload, isStoredUnpacked ? "" : encoding, maxBytes),
    contentType: headers.get("content-type") ?? "",
    language: headers.get("content-language") ?? "",
    robotsHeader: headers.get("x-robots-tag") ?? "",
  };
}

async function readFields(reader: ByteReader): Promise<Fields> {
  let header = "";
  while (header.length < MAX_HEADER_BYTES) {
    const line = (await reader.line(MAX_HEADER_BYTES)).bytes.toString();
    if (line.trim() === "") break;
    header += line;
  }
  return fieldsOf(header);
}

/** Reads what follows a record's first line. Records that are not pages give undefined. */
async function readRecord(reader: ByteReader, place: string, maxBytes: number): Promise<Imported | undefined> {
  const fields = await readFields(reader);
  const length = fields.get("content-length") ?? "";
  if (!/^\d+$/.test(length)) return { place, problem: "it has no valid Content-Length" };
  const type = fields.get("warc-type")?.toLowerCase();
  const target = (fields.get("warc-target-uri") ?? "").replace(/^<(.*)>$/, "$1");
  // Archives also keep DNS answers and their own logs, under other schemes.
  const isPage = (type === "response" || type === "resource") && !/^(?!https?:)[a-z][\w+.-]*:/i.test(target);
  const fits = Number(length) <= maxBytes + MAX_HEADER_BYTES;
  const { bytes, size } = await reader.take(Number(length), isPage && fits ? Number(length) : 0);
  if (size < Number(length)) return { place, problem: "the file ends inside this record" };
  if (!isPage) return undefined;

  const url = normalizeUrl(target);
  if (!url) return { place, problem: "it has no valid WARC-Target-URI" };
  try {
    if (!fits) throw new TooLarge(maxBytes);
    const content =
      type === "response"
        ? readResponse(bytes, maxBytes)
        : { body: decompress(bytes, "", maxBytes), contentType: fields.get("content-type") ?? "" };
    return content && importedPage({ url, place, ...content });
  } catch (error) {
    return { place, problem: `${url}: ${messageOf(error)}` };
  }
}

/** The pages in a web archive. After damage, reading goes on at the next record. */
export async function* readWarc(reader: ByteReader, file: string, options: ImportOptions): AsyncGenerator<Imported> {
  let count = 0;
  let reported = false;
  const place = () => `${file}, record ${count}`;
  for (let line = await reader.line(64); line.size > 0; line = await reader.line(64)) {
    const text = line.bytes.toString();
    if (RECORD_START.test(text)) {
      count++;
      const record = await readRecord(reader, place(), options.maxBytes);
      reported = record !== undefined && "problem" in record;
      if (record) yield record;
    } else if (text.trim() !== "" && !reported) {
      reported = true;
      yield { place: place(), problem: "its Content-Length is wrong, or the record after it is damaged" };
    }
  }
}
