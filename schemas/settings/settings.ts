import { z } from "zod";
import { ApiSettings } from "./api.js";
import { clusterSettings } from "./cluster.js";
import { CrawlSettings, SiteSettings } from "./crawl.js";
import { NewsSettings } from "./news.js";
import { SearchSettings } from "./search.js";

export const Settings = z.strictObject({
  $schema: z.string().optional().describe("Where an editor finds this file's JSON Schema."),
  sites: z.array(SiteSettings).default([]).describe("Sites to crawl, each with settings of its own."),
  crawl: CrawlSettings.prefault({}),
  search: SearchSettings.prefault({}),
  news: NewsSettings.prefault({}),
  api: ApiSettings.prefault({}),
  cluster: clusterSettings.prefault({}),
  log_level: z.enum(["error", "warn", "info", "debug"]).default("info").describe("The least that is logged."),
});
export type Settings = z.infer<typeof Settings>;
