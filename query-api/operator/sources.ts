import { sql } from "../../platform/clickhouse/sql.js";
import { messageOf } from "../../platform/errors.js";
import { Output } from "../../platform/runner/processor.js";
import { signal } from "../../schemas/records/control.js";
import { urlsFoundBy } from "../../schemas/records/crawl.js";
import { type Source, sourcesTable } from "../../schemas/tables.js";
import { crawlChanged, graphChanged, urlsFound } from "../../schemas/topics.js";
import { isPrivateHost } from "../../web/addresses.js";
import type { Context } from "../../web/scope/context.js";
import { UNREVIEWED } from "../../web/scope/rule-book.js";
import { hostOf, isLocalName, originOf, parseUserUrl, scopeOf } from "../../web/url.js";
import type { SourceState, Submission } from "../operations.js";
import { storiesOf } from "./url-states.js";

export type NewSource = Pick<Source, "url" | "kind"> & { trusted?: boolean };

/** Leaves room below for admission, which adds 1 each time it notes something on the row. */
const nextVersion = (before?: Source) => Math.max(Date.now(), (before?.version ?? 0) + 100);

const reviewOf = (sources: Source[]) =>
  sources.length > 0 ? [urlsFoundBy({ via: "review", foundOn: "", urls: sources.map(({ url }) => url) })] : [];

/** The sites, sitemaps and feeds that the operator has named. */
export class Sources {
  constructor(
    private readonly context: Context,
    private readonly write: (output: Output) => Promise<void>,
  ) {}

  /** Naming a source again fetches its own URL again, and leaves the rest as it was. */
  async add(named: NewSource[]): Promise<string[]> {
    const sources = [...new Map(named.map((source) => [parseUserUrl(source.url), source]))];
    const stored = await this.storedByUrl();
    const rows = await Promise.all(sources.map(([url, source]) => this.rowFor({ ...source, url }, stored.get(url))));
    await this.save(rows, stored);
    return rows.map(({ url }) => url);
  }

  /** A reader's export has its dead feeds, which must not keep the others out. */
  async addFeeds(urls: string[]): Promise<Submission> {
    const stored = await this.storedByUrl();
    const rowOf = async (url: string) => this.rowFor({ url, kind: "feed" }, stored.get(url));
    const results = await Promise.allSettled(urls.map(async (text) => rowOf(parseUserUrl(text))));
    const rows = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
    await this.save(rows, stored);
    const rejected = results.flatMap((result, at) =>
      result.status === "rejected" ? { url: urls[at], reason: messageOf(result.reason) } : [],
    );
    return { accepted: rows.length, rejected };
  }

  async remove(text: string): Promise<boolean> {
    const source = (await this.context.ruleBook.current()).sourceAt(parseUserUrl(text));
    if (!source) return false;
    const removed = { ...source, removed: true, version: nextVersion(source) };
    await this.write(
      new Output()
        .insert(sourcesTable, [removed])
        .send(urlsFound, reviewOf([removed]))
        .send(graphChanged, source.trusted ? signal() : []),
    );
    return true;
  }

  /** Takes up what changed in the settings, and whatever a crash left half done. */
  async reconcile(): Promise<void> {
    const stale = (await this.stored()).filter(
      (source) => source.rulesHash !== this.context.ruleBook.rulesHashOf(source),
    );
    await this.write(new Output().send(urlsFound, reviewOf(stale)));
  }

  /** Makes every URL that is ever revisited due now. */
  async refreshAll(): Promise<void> {
    await this.context.database.run(sql`
      INSERT INTO freshet.known_urls (host, url, wantedAt)
      SELECT host, url, greatest(${Date.now()}, visitedAt + 1) FROM freshet.known_urls FINAL WHERE nextVisitAt > 0`);
    await this.write(new Output().send(crawlChanged, signal()));
  }

  async list(only?: string[]): Promise<SourceState[]> {
    const all = (await this.context.ruleBook.current()).sources;
    const sources = only ? all.filter(({ url }) => only.includes(url)) : all;
    const stories = await storiesOf(
      this.context.database,
      sources.map(({ landing }) => landing),
    );
    return sources.map(({ url, kind, scope, trusted, addedAt, landing }) => {
      const story = stories.get(landing);
      return {
        url,
        kind,
        scope: scope || null,
        trusted,
        added_at: new Date(addedAt).toISOString(),
        status: story?.status ?? "queued",
        reason: story?.reason ?? "It has just been added.",
        last_crawled_at: (story?.last_crawled_at as string | undefined) ?? null,
      };
    });
  }

  private async save(rows: Source[], stored: Map<string, Source>): Promise<void> {
    const changed = rows.filter((row) => row !== stored.get(row.url));
    const now = Date.now();
    const visits = rows.map(({ url, kind, addedAt }) =>
      urlsFoundBy({
        via: "source",
        urls: [url],
        foundOn: "",
        kind: kind === "site" ? "page" : kind,
        // People name a sitemap as a site too.
        kindSettledAt: kind === "site" ? 0 : addedAt,
        lane: "submitted",
        sponsors: [url],
        wantedAt: [now],
      }),
    );
    const movesTrust = changed.some(({ url, trusted }) => trusted !== (stored.get(url)?.trusted ?? false));
    await this.write(
      new Output()
        .insert(sourcesTable, changed)
        .send(urlsFound, visits)
        .send(graphChanged, movesTrust ? signal() : []),
    );
  }

  private async storedByUrl(): Promise<Map<string, Source>> {
    return new Map((await this.stored()).map((source) => [source.url, source]));
  }

  private stored(): Promise<Source[]> {
    return this.context.database.rows<Source>(sql`SELECT * FROM freshet.sources FINAL`);
  }

  private async rowFor({ url, kind, trusted }: NewSource, before?: Source): Promise<Source> {
    const version = nextVersion(before);
    if (before && !before.removed && before.kind === kind) {
      return trusted === undefined || trusted === before.trusted ? before : { ...before, trusted, version };
    }
    const isPrivate = await isPrivateHost(hostOf(url)).catch((error) => {
      // Behind a proxy, names are often the proxy's to resolve.
      if (this.context.settings.crawl.proxy) return isLocalName(hostOf(url));
      throw error;
    });
    // Nothing in the crawl list can hang on a feed or sitemap that was never there.
    const needsReview = kind === "site" || before !== undefined;
    return {
      url,
      kind,
      landing: url,
      scope: kind === "site" ? scopeOf(url) : "",
      privateOrigin: isPrivate ? originOf(url) : "",
      trusted: trusted ?? false,
      rulesHash: needsReview ? UNREVIEWED : this.context.ruleBook.rulesHashOf({ url, removed: false }),
      addedAt: Date.now(),
      version,
      removed: false,
    };
  }
}
