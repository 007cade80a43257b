// Rewrites the table at the end of docs/settings.md from the settings' schema. With --check, only says if it is stale.
import { readFileSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { Settings } from "../dist/schemas/settings/settings.js";

const page = new URL("../docs/settings.md", import.meta.url);

function rowsOf({ properties = {} }, prefix = "") {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const { description, default: value, items } = schema;
    const shown =
      value === undefined || JSON.stringify(value).match(/^(\[\]|\{\})$/) ? "" : `\`${JSON.stringify(value)}\``;
    const own = description && name !== "$schema" ? [`| \`${prefix}${name}\` | ${shown} | ${description} |`] : [];
    return [...own, ...rowsOf(items ?? schema, `${prefix}${name}${items ? "[]" : ""}.`)];
  });
}

// The formatter pads the table.
const unpadded = (text) => text.replace(/ +/g, " ").replace(/-{3,}/g, "---");

const stored = readFileSync(page, "utf8");
const rows = rowsOf(z.toJSONSchema(Settings, { io: "input" }));
const table = ["| Key | Default | Meaning |", "| --- | --- | --- |", ...rows].join("\n");
const current = `${stored.slice(0, stored.indexOf("-->") + 3)}\n\n${table}\n`;
if (!process.argv.includes("--check")) writeFileSync(page, current);
else if (unpadded(current) !== unpadded(stored))
  throw new Error("docs/settings.md is out of date: run node scripts/settings-table.mjs");
