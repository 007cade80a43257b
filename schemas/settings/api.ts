import { z } from "zod";

const networks = (description: string) =>
  z
    .array(
      z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], "expected an IP address, or a range such as 10.0.0.0/8"),
    )
    .default([])
    .describe(description);

const count = (value: number, description: string) => z.int().min(1).default(value).describe(description);

export const ApiSettings = z.strictObject({
  title: z.string().min(1).max(60).default("Freshet").describe("The name on the search page."),
  public_url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("The address at which visitors reach Freshet. Unset: taken from each request."),
  origins: z
    .array(z.union([z.literal("*"), z.url({ protocol: /^https?$/ })], 'expected "*" or an http or https origin'))
    .default([])
    .describe('Origins whose pages may call search from a browser, besides the crawled sites. "*" allows all.'),
  trusted_proxies: networks("Proxies whose X-Forwarded-For, -Proto and -Host headers are believed."),
  allow: networks("If not empty, only these clients and direct loopback requests are served."),
  block: networks("Clients that are refused."),
  unlimited: networks("Clients with no rate limit, such as a front tier or your own backend."),
  limit_loopback: z.boolean().default(false).describe("Apply the rate limits to direct loopback requests too."),
  requests_per_minute: count(600, "Requests that one client may make in a minute."),
  submissions_per_minute: count(20, "Submissions that one client may make in a minute without the admin token."),
  max_in_flight: count(256, "Requests to one route that may be in progress. More get a 503."),
  max_wait_ms: count(500, "Once requests wait this long behind others, those that do not fit get a 503."),
  record_searches: z.boolean().default(true).describe("Keep searches, without addresses, in the searches view."),
});
export type ApiSettings = z.output<typeof ApiSettings>;
