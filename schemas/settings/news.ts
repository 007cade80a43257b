import { z } from "zod";

const seconds = z.int().min(1).max(604_800);

export const NewsSettings = z
  .strictObject({
    fresh_hours: z.number().positive().max(168).default(24).describe("How long after its publication a story is news."),
    queue_size: z
      .int()
      .min(100)
      .max(1_000_000)
      .default(50_000)
      .describe("The most stories that each query node keeps, of the last seven days."),
    min_poll_seconds: seconds.default(30).describe("The shortest interval between polls, for the liveliest feed."),
    max_poll_seconds: seconds.default(3600).describe("The longest interval between polls, for a quiet or broken feed."),
    discover_feeds: z.boolean().default(true).describe("Poll the feeds and news sitemaps that a crawled site names."),
  })
  .refine((news) => news.min_poll_seconds <= news.max_poll_seconds, {
    path: ["min_poll_seconds"],
    message: "must not be above max_poll_seconds",
  });
export type NewsSettings = z.infer<typeof NewsSettings>;

export const freshMsOf = ({ fresh_hours }: NewsSettings): number => fresh_hours * 3_600_000;
