// Times each page, route, command and documented SQL query on a crawled folder: node dist/bench/routes.js DATA
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../platform/package-root.js";
import { askJson, freshetCommand, searchPath, startFreshet } from "./support/freshet.js";
import { httpRequest, percentile, timeRequests } from "./support/load.js";
import { scratchFolder, secondsFor } from "./support/program.js";
import { type Cell, printTable } from "./support/report.js";

const [crawled] = process.argv.slice(2);
if (!crawled) throw new Error("name a data folder that has been crawled into; it is copied, not changed");
const data = await scratchFolder();
cpSync(crawled, data, { recursive: true });
const freshet = await startFreshet(data);
await freshet.idle();

const sample = await freshet.sql("SELECT url, title FROM pages ORDER BY cityHash64(url) LIMIT 200");
const queries = sample.map(({ title }) => String(title).split(" ").slice(0, 3).join(" "));
const url = String(sample[0].url);
const rows: Cell[][] = [];

async function time(name: string, times: number, work: (turn: number) => Promise<unknown>) {
  const ms = [];
  for (let turn = 0; turn <= times; turn++) ms.push(1000 * (await secondsFor(() => work(turn))));
  rows.push([name, ms[0], percentile(ms.slice(1), 0.5)]);
}

async function read(path: string) {
  const reply = await fetch(freshet.url + path);
  if (!reply.ok) throw new Error(`${path} answered ${reply.status}`);
  await reply.arrayBuffer();
}

for (const path of ["/", "/submit", "/console", "/assets/style.css", "/openapi.json", "/metrics"]) {
  await time(path, 10, () => read(path));
}
for (const path of ["/?q=", "/v1/search?q=", "/v1/suggest?q="]) {
  await time(`${path}…`, 50, (turn) => read(path + encodeURIComponent(queries[turn % queries.length])));
}
for (const path of ["/v1/status", "/v1/sources", "/v1/dead-letters", `/v1/urls?url=${encodeURIComponent(url)}`]) {
  await time(path.split("?")[0], 5, () => askJson(freshet.url + path));
}
for (const args of [["search", queries[0]], ["status"], ["why", url], ["sql", "SELECT count() FROM pages"]]) {
  await time(`freshet ${args[0]}`, 3, () => freshetCommand([...args, "--data", data]).finished());
}
const guide = readFileSync(packagePath("docs/sql.md"), "utf8");
for (const [, title, query] of guide.matchAll(/^### (.*?)\n.*?```sql\n(.*?)```/gms)) {
  await time(`SQL: ${title}`, 1, () => freshet.sql(query));
}
printTable(["", "first ms", "median ms"], rows);

const searches = queries.map((q) => httpRequest(searchPath(q)));
await timeRequests(freshet.port, searches, { lasting: 1 });
const heavy = () =>
  freshet.sql("SELECT term, count() AS pages FROM postings GROUP BY term ORDER BY pages DESC LIMIT 5");
const timings = {
  alone: await timeRequests(freshet.port, searches, { lasting: 2 }),
  "beside four scans of all postings": await timeRequests(freshet.port, searches, {
    lasting: Promise.all([heavy(), heavy(), heavy(), heavy()]),
  }),
};
printTable(
  ["searches", "median ms", "p99 ms"],
  Object.entries(timings).map(([name, { medianMs, p99Ms }]) => [name, medianMs, p99Ms]),
);
await freshet.program.stop();

const elsewhere = await scratchFolder();
const [backup, restored] = [join(elsewhere, "backup"), join(elsewhere, "restored")];
const commands = {
  backup: ["backup", "--data", data, backup],
  restore: ["restore", "--data", restored, backup],
  "a search that first builds the serving index": ["search", "--data", restored, queries[0]],
  reindex: ["reindex", "--data", restored],
};
const wholes: Cell[][] = [];
for (const [name, args] of Object.entries(commands)) {
  const command = freshetCommand(args);
  wholes.push([name, await secondsFor(() => command.finished()), command.usage().peakMemoryMb]);
}
printTable(["on the whole folder", "s", "peak memory, MB"], wholes);
