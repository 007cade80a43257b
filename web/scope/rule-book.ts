import type { Database } from "../../platform/clickhouse/database.js";
import { sql } from "../../platform/clickhouse/sql.js";
import type { Settings } from "../../schemas/settings/settings.js";
import { type Source, sourcesTable } from "../../schemas/tables.js";
import { CrawlRules } from "./crawl-rules.js";
import { policiesOf, type SitePolicy } from "./site-policy.js";

export const UNREVIEWED = "unreviewed";

export const readingIn = (rulesHash: string): string => rulesHash.split("#")[1] ?? "";

/** Keeps the crawl's rules in step with the sources table. */
export class RuleBook {
  private readonly policies: Map<string, SitePolicy>;
  private cached?: { stamp: string | number; rules: CrawlRules };

  constructor(
    private readonly database: Database,
    private readonly settings: Pick<Settings, "crawl" | "sites">,
  ) {
    this.policies = policiesOf(settings.sites);
  }

  /** Reflects every change to the sources that was made before the call. The same object until one is. */
  async current(): Promise<CrawlRules> {
    const stamp = this.database.revisionOf(sourcesTable) ?? (await this.fingerprint());
    if (this.cached?.stamp === stamp) return this.cached.rules;
    const sources = await this.database.rows<Source>(
      sql`SELECT * FROM freshet.sources FINAL WHERE NOT removed ORDER BY url`,
    );
    const rules = new CrawlRules(sources, this.policies, this.settings.crawl.follow_anywhere);
    this.cached = { stamp, rules };
    return rules;
  }

  /** What a source's `rulesHash` is once the crawl list is in line with it. */
  rulesHashOf({ url, removed }: Pick<Source, "url" | "removed">): string {
    if (removed) return "removed";
    const { rulesHash = "", reading = "" } = this.policies.get(url) ?? {};
    return `${rulesHash}${this.settings.crawl.follow_anywhere ? "+anywhere" : ""}${reading && `#${reading}`}`;
  }

  private async fingerprint(): Promise<string> {
    const [{ fingerprint }] = await this.database.rows<{ fingerprint: string }>(
      sql`SELECT toString(groupBitXor(xxHash64(url, version))) AS fingerprint FROM freshet.sources FINAL`,
    );
    return fingerprint;
  }
}
