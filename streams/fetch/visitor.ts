import { LANES, type PageFetched, pageFetched, type UrlScheduled } from "../../schemas/records/crawl.js";
import type { CrawlSettings } from "../../schemas/settings/crawl.js";
import { fileTypeOf } from "../../text/reading/file-types.js";
import { MAX_ROBOTS_BYTES } from "../../web/robots.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { originOf } from "../../web/url.js";
import { MAX_DOCUMENT_BYTES } from "../../web/xml.js";
import type { Ticket } from "./host-gate.js";
import {
  failed,
  isUnchangedButNoindex,
  isWorthAnotherTry,
  type Outcome,
  outcomeOf,
  unfitUnlessIndexed,
} from "./outcome.js";
import type { PoliteClient, Request } from "./polite-client.js";
import { RobotsCache } from "./robots-cache.js";

const TRIES = 2;
const LONGEST_CRAWL_DELAY_MS = 3_600_000;
const ROBOTS_PRIORITY = LANES.length + 1;

/** One URL in the fetcher's hands. */
export interface Errand {
  task: UrlScheduled;
  rules: CrawlRules;
  isWanted(): boolean;
  /** Whether this fetcher still has the URL's host. */
  ownsHost(): boolean;
}

function validatorsOf({ previous }: UrlScheduled): Record<string, string> {
  // A server may drop its noindex header and still say that the page is unchanged.
  if (!previous?.checksum || previous.robots === "noindex") return {};
  return {
    ...(previous.etag && { "if-none-match": previous.etag }),
    ...(previous.lastModified && { "if-modified-since": previous.lastModified }),
  };
}

/** A feed that was pinged goes ahead of its host's stories, and a routine poll behind them. */
function priorityOf({ kind, lane, wantedAt, previous }: UrlScheduled): number {
  if (kind !== "feed") return LANES.indexOf(lane);
  return previous && wantedAt > previous.visitedAt ? LANES.length : LANES.indexOf("submitted");
}

/** Takes one URL through the rules, robots.txt and its request. */
export class Visitor {
  private readonly robots = new RobotsCache();

  constructor(
    private readonly client: PoliteClient,
    private readonly settings: CrawlSettings,
  ) {}

  async visit(errand: Errand): Promise<PageFetched> {
    return pageFetched({ task: errand.task, ...(await this.outcomeFor(errand)) });
  }

  private async outcomeFor(errand: Errand): Promise<Outcome> {
    const { task, rules } = errand;
    const refusal = task.refusal || rules.refusalOf(task);
    if (refusal) return { outcome: "refused", reason: refusal };

    const policy = rules.policyFor(task);
    const pace = {
      delayMs: policy?.settings.delay_ms ?? this.settings.delay_ms,
      perHost: policy?.settings.per_host ?? this.settings.per_host,
    };
    const reach = (url: string) => ({ url, allowPrivate: rules.allowsPrivate(url), headers: policy?.secretFor(url) });

    // An operator who asks for a page again has often just changed robots.txt.
    const state = await this.robots.get(originOf(task.url), task.lane === "submitted" ? task.wantedAt : 0, (url) =>
      this.ask(
        { ...reach(url), maxBytes: MAX_ROBOTS_BYTES, truncate: true },
        { ...pace, priority: ROBOTS_PRIORITY, isWanted: errand.ownsHost },
      ),
    );
    if ("problem" in state) {
      return state.isPrivate ? unfitUnlessIndexed(task, state.problem) : failed(state.problem, state.retryAfterMs);
    }
    const { robots } = state;
    const sitemaps = rules.sourceAt(task.url)?.kind === "site" ? robots.sitemaps : [];
    if (!robots.allows(task.url))
      return { outcome: "disallowed", reason: "The site's robots.txt disallows it.", sitemaps };

    const { headers: secret, ...target } = reach(task.url);
    const askWith = (validators: Record<string, string>) =>
      this.ask(
        {
          ...target,
          headers: { ...validators, ...secret },
          maxBytes: task.kind === "sitemap" ? MAX_DOCUMENT_BYTES : this.settings.max_page_bytes,
          wanted: task.kind === "page" ? (type) => fileTypeOf(type, task.url) !== undefined : undefined,
        },
        {
          ...pace,
          delayMs: Math.max(pace.delayMs, Math.min(robots.crawlDelayMs ?? 0, LONGEST_CRAWL_DELAY_MS)),
          priority: priorityOf(task),
          isWanted: errand.isWanted,
        },
      );
    const first = await askWith(validatorsOf(task));
    const result = task.kind === "page" && isUnchangedButNoindex(first) ? await askWith({}) : first;
    return { ...outcomeOf(task, result), sitemaps, restricted: secret !== undefined };
  }

  private async ask(request: Request, ticket: Ticket) {
    let result = await this.client.request(request, ticket);
    for (let tries = 1; tries < TRIES && isWorthAnotherTry(result); tries++) {
      const again = await this.client.request(request, ticket);
      if ("pausedForMs" in again) break;
      result = again;
    }
    return result;
  }
}
