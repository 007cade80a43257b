import type { Visit } from "../../schemas/records/crawl.js";
import type { CrawlSettings } from "../../schemas/settings/crawl.js";

const HOUR = 3600;
const FIRST_RETRY_SECONDS = 60;
const TRUSTED_SOONER = 4;

export interface Rhythm {
  first: number;
  least: number;
  most: number;
}

/** The bounds on a URL's interval, in seconds. */
export function rhythmOf(settings: CrawlSettings, isTrusted: boolean): Rhythm {
  const scale = isTrusted ? HOUR / TRUSTED_SOONER : HOUR;
  return {
    first: settings.first_revisit_hours * scale,
    least: settings.min_revisit_hours * scale,
    most: settings.max_revisit_hours * scale,
  };
}

/** Halves after a change and grows by half after none, so it settles near the pace at which a page really changes. */
export function nextInterval(previous: Visit | null, hasChanged: boolean, { first, least, most }: Rhythm): number {
  const seconds = previous?.intervalSeconds ? previous.intervalSeconds * (hasChanged ? 0.5 : 1.5) : first;
  return Math.ceil(Math.min(most, Math.max(least, seconds)));
}

export const retryWait = (failures: number, retryAfterSeconds: number, { first }: Rhythm): number =>
  Math.ceil(Math.max(retryAfterSeconds, Math.min(first, FIRST_RETRY_SECONDS * 4 ** (failures - 1))));
