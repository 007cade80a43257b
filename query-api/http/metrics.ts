import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Status } from "../operations.js";
import { type AppContext, hasOperator } from "./context.js";
import { recent } from "./recent.js";

type Sample = [value: number, label?: string];

/** Name, help, label, and how to read the samples from the status. */
const PIPELINE_METRICS: [string, string, string | undefined, (status: Status) => Sample[]][] = [
  ["idle", "1 when all work that is due is done.", undefined, ({ idle }) => [[Number(idle)]]],
  ["pages_indexed", "Pages in the index.", undefined, (status) => [[status.pages_indexed]]],
  ["urls_queued", "URLs waiting to be fetched.", undefined, (status) => [[status.urls_queued]]],
  ["dead_letters", "Records that could not be handled.", undefined, (status) => [[status.dead_letters]]],
  ["urls", "URLs in the crawl list.", "status", ({ urls }) => Object.entries(urls).map(([name, n]) => [n, name])],
  ["stage_lag", "Records waiting for a stage.", "stage", ({ stages }) => stages.map((s) => [s.lag, s.name])],
  ["stage_handled_total", "Records a stage has handled.", "stage", (s) => s.stages.map((s) => [s.handled, s.name])],
];

/** A registry made for each scrape, so that figures which cannot be read are absent, not stale. */
function stateMetrics(context: AppContext, status: Status | undefined): Registry {
  const registry = new Registry();
  const add = (name: string, help: string, label: string | undefined, samples: Sample[]) => {
    const options = { name: `freshet_${name}`, help, labelNames: label ? [label] : [], registers: [registry] };
    const metric = name.endsWith("_total") ? new Counter(options) : new Gauge(options);
    for (const [value, of] of samples) metric.inc(label ? { [label]: of } : {}, value);
  };
  add("ready", "1 when this node can answer searches.", undefined, [[Number(context.isReady())]]);
  if (hasOperator(context))
    add("stores_up", "1 when the log and ClickHouse answered in time.", undefined, [[status ? 1 : 0]]);
  if (status) for (const [name, help, label, read] of PIPELINE_METRICS) add(name, help, label, read(status));
  return registry;
}

export function createMetrics(context: AppContext) {
  const registry = new Registry();
  const durations = new Histogram({
    name: "freshet_http_request_duration_seconds",
    help: "Time to answer a request.",
    labelNames: ["route", "status"],
    buckets: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [registry],
  });
  const status = recent(1000, () => context.operations.status());
  let watchingProcess = false;
  return {
    observe: (route: string, status: number, ms: number) => durations.observe({ route, status }, ms / 1000),
    async render(): Promise<string> {
      // These sample the event loop on a timer, which a node that nobody scrapes need not pay for.
      if (!watchingProcess) collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
      watchingProcess = true;
      return Registry.merge([stateMetrics(context, await status()), registry]).metrics();
    },
  };
}
export type Metrics = ReturnType<typeof createMetrics>;
