import { z } from "zod";
import { primaryLanguage } from "../../text/language-codes.js";
import { MAX_QUERY_LENGTH } from "../engine/query/parse.js";
import { MAX_OFFSET } from "../engine/types.js";

const MAX_URL_LENGTH = 8192;
const DAY_MS = 86_400_000;

const FLAGS = new Map<unknown, boolean>([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

export function integer(min: number, max: number, fallback: number) {
  const error = `expected a whole number from ${min} to ${max}`;
  return z.preprocess(
    (text) => (typeof text === "string" && /^\d+$/.test(text) ? Number(text) : text),
    z.int(error).min(min, error).max(max, error).default(fallback),
  );
}

const flag = z
  .preprocess((text) => FLAGS.get(String(text).toLowerCase()) ?? text, z.boolean("expected true or false"))
  .optional();

/** A form sends a filter that is not set as an empty value. */
const filter = (pattern: RegExp, error: string, normalize: (text: string) => string) =>
  z
    .string(error)
    .regex(pattern, error)
    .transform((text) => normalize(text) || undefined)
    .optional();

/** A day stands for the moment that is `intoDayMs` into it. A time with no zone is in UTC. */
const moment = (intoDayMs: number) =>
  z
    .union(
      [
        z.literal(""),
        z.iso.date(),
        ...[undefined, -1].map((precision) => z.iso.datetime({ offset: true, local: true, precision })),
      ],
      "expected a date such as 2026-03-31, or a time such as 2026-03-31T08:00:00Z",
    )
    .transform((text) => {
      if (!text.includes("T")) return text ? Date.parse(text) + intoDayMs : undefined;
      return Date.parse(/T.*[Z+-]/.test(text) ? text : `${text}Z`);
    })
    .optional();

export const queryText = z.string().max(MAX_QUERY_LENGTH, `is longer than the limit of ${MAX_QUERY_LENGTH} characters`);

export const address = z.string().min(1, "is empty").max(MAX_URL_LENGTH);

export const SearchParameters = z.object({
  q: queryText.describe('Words, with "phrase", -word, OR, site:, lang:, filetype:, intitle:, before: and after:.'),
  limit: integer(1, 100, 10),
  offset: integer(0, MAX_OFFSET, 0),
  lang: filter(
    /^([A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,3})?$/,
    "expected a language code such as en",
    primaryLanguage,
  ).describe("Only pages in this language."),
  country: filter(/^([A-Za-z]{2})?$/, "expected a two-letter country code such as DE", (code) =>
    code.toUpperCase(),
  ).describe("Only pages for this country or for everywhere."),
  site: filter(/^[\s\S]{0,300}$/, "expected a host name", (site) => site.trim()).describe(
    "Only this host, and only this port and path if they are given.",
  ),
  from: moment(0).describe("Published at or after this time."),
  to: moment(DAY_MS - 1).describe("Published at or before this time. A date includes its whole day."),
  sort: z
    .enum(["relevance", "date", ""])
    .transform((order) => order || undefined)
    .optional(),
  explain: flag.describe("Add each score's explanation."),
  facets: flag.describe("Count the matches by site and by language."),
  verbatim: flag.describe("Search for the words as typed, with no correction."),
});
