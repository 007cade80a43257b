// Makes each module with tight loops one file with all that it imports, in place. V8 treats a constant as one only within
// its own module, and looks an imported one up at every use. A class that callers test for must come from the bundle.
import { isAbsolute, join } from "node:path";
import { build } from "rolldown";

const MODULES = [
  "query-api/engine/searcher.js",
  "query-api/engine/index-writer.js",
  "text/analysis/analyse-page.js",
  "text/traits.js",
];

const isPackage = (name) => !name.startsWith(".") && !isAbsolute(name);

for (const file of MODULES.map((path) => join(import.meta.dirname, "../dist", path))) {
  await build({ input: file, platform: "node", external: isPackage, output: { file } });
}
