// Times the reading of saved pages: node dist/bench/reading.js FOLDER… [--every N]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readPage } from "../text/reading/read-page.js";
import { traitsOf } from "../text/traits.js";

const options = { every: { type: "string", default: "10" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const documents = positionals
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name.endsWith(".html"))
      .map((entry) => join(entry.parentPath, entry.name)),
  )
  .sort()
  .filter((_, at) => at % Number(values.every) === 0)
  .map((path) => ({ url: new URL(path, "https://example.org/").href, body: readFileSync(path) }));
if (documents.length === 0) {
  console.error("Usage: node dist/bench/reading.js FOLDER… [--every N], where the folders hold .html files");
  process.exit(2);
}

const kilobytes = documents.reduce((sum, { body }) => sum + body.length, 0) / documents.length / 1000;
console.log(`${documents.length} pages of ${kilobytes.toFixed(0)} KB`);
for (const round of ["cold", "warm"]) {
  const before = process.cpuUsage();
  for (const document of documents) traitsOf(await readPage(document));
  const { user, system } = process.cpuUsage(before);
  console.log(`${round}: ${((user + system) / 1000 / documents.length).toFixed(2)} CPU-ms a page`);
}
