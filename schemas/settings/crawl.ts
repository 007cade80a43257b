import { z } from "zod";

const delay = z.int().min(0).max(3_600_000);
const perHost = z.int().min(1).max(256);
const patterns = z.array(z.string().min(1)).default([]);
const secret = z
  .union([z.string(), z.strictObject({ env: z.string().describe("The environment variable that holds the value.") })])
  .transform((value, context) => {
    const text = typeof value === "string" ? value : process.env[value.env];
    if (text === undefined) context.addIssue(`the variable ${(value as { env: string }).env} is not set`);
    else if (/[\0\r\n]/.test(text)) context.addIssue("must be one line");
    return text ?? "";
  });

export const SiteSettings = z.strictObject({
  url: z.string().describe("The site's first page. It is added as a source at start."),
  include: patterns.describe("If given, only URLs that match one of these patterns are fetched."),
  exclude: patterns.describe("URLs that match one of these patterns are never fetched."),
  max_depth: z.int().min(0).optional().describe("The most links to follow from the first page."),
  max_pages: z.int().min(1).optional().describe("The most URLs to fetch from this site."),
  delay_ms: delay.optional().describe("In place of crawl.delay_ms."),
  per_host: perHost.optional().describe("In place of crawl.per_host."),
  trusted: z.boolean().default(false).describe("Trust flows from this site, and its pages are revisited sooner."),
  country: z
    .string()
    .regex(/^[a-z]{2}$/i, "must be a two-letter country code")
    .toUpperCase()
    .optional()
    .describe("The country that this site is for."),
  headers: z
    .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), secret)
    .default({})
    .describe("Sent to this site's origin only. They count as a secret."),
  cookies: z.record(z.string(), secret).default({}).describe("Sent to this site's origin only."),
  basic_auth: z.strictObject({ username: secret, password: secret }).optional().describe("HTTP Basic credentials."),
  public: z.boolean().default(false).describe("Show pages fetched with a secret to searches that carry no token."),
});
export type SiteSettings = z.infer<typeof SiteSettings>;

const MIB = 1 << 20;
/** The crawl list keeps a wait in 22 bits of seconds. */
const LONGEST_REVISIT_HOURS = 45 * 24;
const hours = z.number().positive().max(LONGEST_REVISIT_HOURS);

export const CrawlSettings = z
  .strictObject({
    delay_ms: delay.default(250).describe("The least gap between two requests to one host."),
    per_host: perHost.default(2).describe("Requests in flight to one host."),
    connections: z.int().min(1).max(10_000).default(512).describe("Requests in flight to all hosts."),
    timeout_ms: z.int().min(1).max(100_000).default(30_000).describe("The longest that one request may take."),
    max_page_bytes: z
      .int()
      .min(1)
      .max(30 * MIB)
      .default(20 * MIB)
      .describe("The largest document to read, after decompression."),
    follow_anywhere: z.boolean().default(false).describe("Follow links out of the sites' scopes."),
    contact: z
      .string()
      .regex(/^[ -~]*$/, "must be plain ASCII")
      .optional()
      .describe("A URL or e-mail address for the User-Agent, so that site owners can reach you."),
    proxy: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe("An HTTP proxy for every request."),
    ip_database: z.string().optional().describe("A MaxMind-format file that gives an address's country."),
    first_revisit_hours: hours.default(24).describe("When a new page is first revisited."),
    min_revisit_hours: hours.default(1).describe("The shortest interval, for a page that always changes."),
    max_revisit_hours: hours.default(720).describe("The longest interval, for a page that never does."),
    parse_threads: z.int().min(1).max(64).optional().describe("By default, one a core, up to 8."),
  })
  .refine((crawl) => crawl.min_revisit_hours <= crawl.max_revisit_hours, {
    path: ["min_revisit_hours"],
    message: "must not be above max_revisit_hours",
  });
export type CrawlSettings = z.infer<typeof CrawlSettings>;
