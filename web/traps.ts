import { targetOf } from "./url.js";

export const MAX_URL_LENGTH = 2048;
const MAX_DEPTH = 24;
const MAX_USES_OF_SEGMENT = 4;
const MAX_PARAMETERS = 20;
const MAX_YEARS_AHEAD = 5;

/** Real paths repeat a name (/app/app/app/) or a number (/2002/02/02/02/) a few times, but not a run of names. */
const REPEATED_RUN = /(\/[^/]+\/[^/]+(?:\/[^/]+)*?)\1\1(?=\/|$)|\/{4}/;
const NUMBER = /^\d*$/;
const NESTED_ESCAPES = /%252525|(?:amp(?:;|%3B)){3}/;
const CALENDAR_YEAR =
  /(?:\/(?:calendar|events?|agenda)\/(?:[a-z]+\/)?|[?&][\w-]*(?:date|month|week|day)=)(20\d\d)[-/][01]?\d(?![\da-z])|^(?=.*[?&]month=).*[?&]year=(2\d{3})(?!\d)/i;

function mostUses(values: string[]): number {
  const uses = new Map<string, number>();
  for (const value of values) uses.set(value, (uses.get(value) ?? 0) + 1);
  return Math.max(0, ...uses.values());
}

function repeatsItself(path: string, segments: string[]): boolean {
  const names = segments.filter((segment) => !NUMBER.test(segment));
  return mostUses(names) > MAX_USES_OF_SEGMENT || REPEATED_RUN.test(path);
}

/** Why a URL in normal form looks like one of an endless series, or undefined if it does not. */
export function trapIn(url: string, now = Date.now()): string | undefined {
  if (url.length > MAX_URL_LENGTH) return `the URL is longer than ${MAX_URL_LENGTH} characters`;
  const target = targetOf(url);
  const [path = ""] = target.split("?", 1);
  const segments = path.split("/").slice(1);
  if (segments.length > MAX_DEPTH) return `the path is more than ${MAX_DEPTH} levels deep`;
  if (segments.length > MAX_USES_OF_SEGMENT && repeatsItself(path, segments)) return "the path repeats itself";

  const query = target.slice(path.length + 1);
  if (query) {
    const parameters = query.split(/[&?]/);
    if (parameters.length > MAX_PARAMETERS) return `the query has more than ${MAX_PARAMETERS} parameters`;
    if (mostUses(parameters) > 2 || NESTED_ESCAPES.test(query)) return "the query repeats itself";
  }
  const date = CALENDAR_YEAR.exec(target);
  if (date && Number(date[1] ?? date[2]) > new Date(now).getUTCFullYear() + MAX_YEARS_AHEAD) {
    return `it is a calendar page more than ${MAX_YEARS_AHEAD} years ahead`;
  }
  return undefined;
}
