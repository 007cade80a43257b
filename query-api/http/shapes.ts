// The answers' shapes, for the OpenAPI document. Each is checked against the type that the code really returns.
import { z } from "zod";
import { SOURCE_KINDS } from "../../schemas/tables.js";
import type * as engine from "../engine/types.js";
import type * as operations from "../operations.js";
import type { TimedResult } from "./timed-search.js";

const time = z.iso.datetime();
const counts = z.record(z.string(), z.int());

const Explanation: z.ZodType<engine.Explanation> = z
  .object({
    label: z.string(),
    value: z.number(),
    get parts() {
      return z.array(Explanation).optional();
    },
  })
  .meta({ id: "Explanation" });

const Hit = z
  .object({
    url: z.string(),
    title: z.string().describe("Plain text."),
    snippet: z.string().describe("Escaped HTML with <mark>."),
    score: z.number(),
    language: z.string().nullable(),
    published_at: time.nullable(),
    fresh: z.boolean().describe("A story that is still in the real-time queue."),
    copies: z
      .array(z.object({ url: z.string(), title: z.string() }))
      .optional()
      .describe("Stories that say nearly the same, and were folded into this one."),
    section: z.object({ title: z.string(), url: z.string() }).optional().describe("The part that matched best."),
    completeness: z.number().describe("The share of the query that the page matches, from 0 to 1."),
    missing: z.array(z.string()).describe("The query's words that the page lacks."),
    explanation: Explanation.optional(),
  })
  .meta({ id: "Hit" }) satisfies z.ZodType<engine.Hit>;

const Facet = z.array(z.object({ value: z.string(), count: z.int() }));

export const SearchResult = z.object({
  total: z.int().describe("A lower bound past 1,000."),
  took_ms: z.number(),
  qdf: z.number().describe("How much the query deserves freshness, from 0 to 1."),
  qdf_explanation: Explanation.optional(),
  hits: z.array(Hit),
  searched_for: z.string().optional().describe("The query as it was searched, where a typo was corrected."),
  missing_slices: z.array(z.int()).optional().describe("The slices of the index that did not answer."),
  facets: z.object({ site: Facet, language: Facet }).optional(),
}) satisfies z.ZodType<TimedResult>;

export const Submission = z.object({
  accepted: z.int(),
  rejected: z.array(z.object({ url: z.string(), reason: z.string() })),
}) satisfies z.ZodType<operations.Submission>;

export const UrlStatus = z.enum([
  "unknown",
  "queued",
  "indexed",
  "excluded",
  "duplicate",
  "redirected",
  "gone",
  "failed",
]);

export const UrlStory = z.looseObject({
  url: z.string(),
  status: UrlStatus,
  reason: z.string(),
}) satisfies z.ZodType<operations.UrlStory>;

export const Source = z
  .object({
    url: z.string(),
    kind: z.enum(SOURCE_KINDS),
    scope: z.string().nullable(),
    trusted: z.boolean(),
    added_at: time,
    status: UrlStatus,
    reason: z.string(),
    last_crawled_at: time.nullable(),
  })
  .meta({ id: "Source" }) satisfies z.ZodType<operations.SourceState>;

export const Status = z.object({
  idle: z.boolean().describe("All work that is accepted and due is done, and searches see it."),
  pages_indexed: z.int(),
  urls_queued: z.int(),
  urls: counts.describe("URLs by status."),
  dead_letters: z.int(),
  lag: counts.describe("Records waiting, by stage."),
  stages: z.array(
    z.object({
      name: z.string(),
      reads: z.array(z.string()),
      writes: z.array(z.string()),
      lag: z.int(),
      handled: z.int(),
    }),
  ),
}) satisfies z.ZodType<operations.Status>;

export const SqlResult = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.record(z.string(), z.unknown())),
}) satisfies z.ZodType<operations.SqlResult>;

export const DeadLetter = z.object({
  at: time,
  topic: z.string(),
  stage: z.string(),
  reason: z.string(),
  preview: z.string(),
}) satisfies z.ZodType<operations.DeadLetterState>;

export const ProblemDocument = z
  .object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() })
  .meta({ id: "Problem" });
