import type { Output } from "../../platform/runner/processor.js";
import { signal } from "../../schemas/records/control.js";
import type { UrlsFound } from "../../schemas/records/crawl.js";
import { knownUrlsTable } from "../../schemas/tables.js";
import { crawlChanged, urlsUrgent } from "../../schemas/topics.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { Admission } from "../admit/admission.js";
import { Memory } from "../admit/memory.js";

/** The rest of a batch waits for the scheduler, which hands a host only what it can take soon. */
const MOST_EXPEDITED = 200;

/** Admits URLs as the admit stage does, without waiting behind a crawl's links. */
export class FastLane {
  private memory?: Memory;

  admit(found: UrlsFound[], rules: CrawlRules, output: Output): Output {
    if (this.memory?.rules !== rules) this.memory = new Memory(rules);
    const admission = new Admission(this.memory);
    for (const some of found) admission.add(some);
    const { rows, urgent } = admission;
    const urls = urgent.news.slice(0, MOST_EXPEDITED);
    return output
      .insert(knownUrlsTable, rows)
      .send(urlsUrgent, urls.length > 0 ? [{ urls }] : [])
      .send(crawlChanged, rows.length > urls.length ? signal() : []);
  }
}
