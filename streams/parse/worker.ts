import { Piscina } from "piscina";
import { type Packed, pack, unpack } from "../../platform/packed.js";
import { giveWay } from "../../platform/priorities.js";
import { PageFetched } from "../../schemas/records/crawl.js";
import type { Settings } from "../../schemas/settings/settings.js";
import type { Source } from "../../schemas/tables.js";
import { createCountryFinder } from "../../text/country.js";
import { loadDetector } from "../../text/reading/language.js";
import { CrawlRules } from "../../web/scope/crawl-rules.js";
import { policiesOf } from "../../web/scope/site-policy.js";
import { interpret } from "./interpret.js";

export interface Chunk {
  pages: Packed;
  /** The sources that bear on these pages. */
  sources: Source[];
}

export interface Parsed {
  heads: { topic: string; key: string }[];
  values: Packed;
}

export type ParseThreadData = Pick<Settings, "crawl" | "sites" | "news"> & { isBulk: boolean };

const { crawl, sites, news, isBulk } = Piscina.workerData as ParseThreadData;
// The bulk can use all that is left over, and the other threads are on every story's way.
if (isBulk) giveWay(15);
else await loadDetector();
const policies = policiesOf(sites);
const { countryOf } = await createCountryFinder(crawl.ip_database);

export default async function parseChunk({ pages, sources }: Chunk): Promise<Parsed> {
  const setting = { rules: new CrawlRules(sources, policies, crawl.follow_anywhere), crawl, news, countryOf };
  const records = [];
  for (const avro of unpack(pages)) records.push(...(await interpret(PageFetched.decode(avro), setting)).records);
  // Copied, not transferred: once a thread has given a buffer away, V8 checks every use of any typed array in it.
  return {
    heads: records.map(({ topic, key }) => ({ topic: topic.name, key })),
    values: pack(records.map(({ avro }) => avro)),
  };
}
