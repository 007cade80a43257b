import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { messageOf } from "../../../platform/errors.js";
import { fileTypeOf } from "../../../text/reading/file-types.js";
import { TooLarge } from "../../../web/compression.js";
import { normalizeUrl } from "../../../web/url.js";
import { type Imported, importedPage } from "./imported.js";

/** A type that says nothing, so that the extension decides how a file is read. */
const contentType = "application/octet-stream";

/** Dotfiles, and the lock files that Word leaves beside an open document. */
const isHidden = (name: string): boolean => name.startsWith(".") || name.startsWith("~$");

/** Escapes only what would end or change a path, so that the URL is spelled as a link to the file would be. */
const segmentOf = (name: string): string => name.replace(/[%?#\\\s]/g, encodeURIComponent);

/** The documents under a folder, in order of name. `baseUrl` ends in a slash. */
export async function* readFolder(folder: string, baseUrl: string, maxBytes: number): AsyncGenerator<Imported> {
  const root = await realpath(folder);

  /** A link to a folder is never followed: what is inside the root is reached under its own name. */
  async function mayFollow(link: string): Promise<boolean> {
    const target = relative(root, await realpath(link));
    if (isAbsolute(target) || target.split(sep)[0] === "..") throw new Error("it is a link that leaves the folder");
    return !target.split(sep).some(isHidden);
  }

  async function* walk(directory: string, directoryUrl: string): AsyncGenerator<Imported> {
    const entries = await readdir(directory, { withFileTypes: true });
    for (const entry of entries.filter(({ name }) => !isHidden(name)).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const [place, address] = [join(directory, entry.name), directoryUrl + segmentOf(entry.name)];
      try {
        if (entry.isDirectory()) yield* walk(place, `${address}/`);
        if (entry.isSymbolicLink() && !(await mayFollow(place))) continue;
        if (!fileTypeOf(contentType, address)) continue;
        const file = await stat(place);
        if (!file.isFile()) continue;
        if (file.size > maxBytes) throw new TooLarge(maxBytes);
        const url = normalizeUrl(address) as string;
        const asIndex = /^index\.html?$/.test(entry.name) && { directoryUrl: normalizeUrl(directoryUrl) };
        yield importedPage({ url, contentType, body: await readFile(place), place, ...asIndex });
      } catch (error) {
        yield { place, problem: messageOf(error) };
      }
    }
  }

  yield* walk(folder, baseUrl);
}
