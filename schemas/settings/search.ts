import { z } from "zod";

export const SearchSettings = z.strictObject({
  boosts: z
    .array(
      z.strictObject({
        pattern: z
          .string()
          .min(1)
          .describe(
            "The start of a URL or of a path, or else any part of a URL. `*` is any text, and a final `$` the end.",
          ),
        factor: z.number().min(0.01).max(100).describe("Above 1 lifts the pages that match; below 1 buries them."),
      }),
    )
    .default([])
    .describe("Multiplies the score of pages by their address. Where several patterns match, the first one counts."),
  synonyms: z
    .array(z.array(z.string().trim().min(1)).min(2))
    .default([])
    .describe("Groups of words or phrases that mean the same. A search for one also finds the others."),
  threads: z
    .int()
    .min(1)
    .max(64)
    .optional()
    .describe("The most threads that answer searches. By default, one a core, up to 16."),
  memory_mb: z
    .number()
    .int()
    .min(1)
    .max(2000)
    .optional()
    .describe("How much of the serving index each search thread keeps in memory. By default a sixth, from 96 to 512."),
});
export type SearchSettings = z.infer<typeof SearchSettings>;
