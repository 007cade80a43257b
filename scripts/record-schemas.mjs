// Adds the present schemas to the history that later versions must stay able to read. Run it for each release.
import "./build.mjs";
import { writeFileSync } from "node:fs";

const { HISTORY_FILE, ownSchemas } = await import("../dist/platform/registry/schemas.js");

const history = {};
for (const { topic, schema } of ownSchemas()) history[topic] = [...(history[topic] ?? []), schema];
const lines = Object.entries(history).map(
  ([topic, schemas]) => `  "${topic}": [\n${schemas.map((schema) => `    ${JSON.stringify(schema)}`).join(",\n")}\n  ]`,
);
writeFileSync(HISTORY_FILE, `{\n${lines.join(",\n")}\n}\n`);
