import { z } from "zod";
import { SOURCE_KINDS } from "../../../schemas/tables.js";
import type { AppContext } from "../context.js";
import { address, integer } from "../parameters.js";
import { Problem } from "../problem.js";
import { type Route, route } from "../route.js";
import { DeadLetter, Source, SqlResult, Status, Submission } from "../shapes.js";

const SourceName = z.object({ url: address.optional() });
const BackupCursor = z.object({
  table: z.string(),
  after: z.string().optional(),
  rows: z.int().min(1).max(200_000).optional(),
});

export const operatorRoutes = ({ operations }: AppContext): Route[] =>
  [
    route({
      method: "get",
      path: "/v1/status",
      doc: { id: "getStatus", summary: "Report the crawl's progress and each stage's lag.", returns: Status },
      handle: () => operations.status(),
    }),
    route({
      method: "get",
      path: "/v1/sources",
      doc: { id: "listSources", summary: "List the sources.", returns: z.object({ sources: z.array(Source) }) },
      handle: async () => ({ sources: await operations.listSources() }),
    }),
    route({
      method: "post",
      path: "/v1/sources",
      doc: { id: "addSource", summary: "Add a site, sitemap or feed, and keep it fresh.", returns: Source },
      body: z.strictObject({
        url: address.meta({ example: "https://example.org/docs/" }),
        kind: z.enum(SOURCE_KINDS).default("site"),
        trusted: z.boolean().optional().describe("Trust flows from this site, and it is revisited sooner."),
      }),
      status: 201,
      handle: ({ body }) => operations.addSource(body),
    }),
    route({
      method: "post",
      path: "/v1/feeds",
      doc: { id: "addFeeds", summary: "Add many feeds as sources at once.", returns: Submission },
      body: z.object({ urls: z.array(z.string()).max(1000) }),
      handle: ({ body }) => operations.addFeeds(body.urls),
    }),
    route({
      method: "delete",
      path: "/v1/sources",
      doc: {
        id: "removeSource",
        summary: "Remove a source and its pages. Give url in the query or in the body.",
        returns: z.object({ removed: z.string() }),
        errors: [404],
      },
      query: SourceName,
      body: SourceName,
      async handle({ query, body }) {
        const url = query.url ?? body?.url;
        if (url === undefined) throw new Problem(400, "url: is required, in the query or in the body");
        if (!(await operations.removeSource(url))) throw new Problem(404, `${url} is not a source.`);
        return { removed: url };
      },
    }),
    route({
      method: "post",
      path: "/v1/sql",
      doc: { id: "runSql", summary: "Run one read-only SELECT over the views.", returns: SqlResult },
      body: z.object({ sql: z.string().meta({ example: "SELECT count() AS pages FROM pages" }) }),
      handle: ({ body }) => operations.sql(body.sql),
    }),
    route({
      method: "post",
      path: "/v1/reindex",
      doc: {
        id: "reindex",
        summary: "Rebuild postings and links from the stored pages. It is done once the status is idle.",
        returns: z.object({ started: z.boolean() }),
      },
      status: 202,
      handle: () => operations.reindex().then(() => ({ started: true })),
    }),
    route({
      method: "post",
      path: "/v1/backup",
      doc: {
        id: "getBackupPiece",
        summary: "Give the next piece of a backup, as the backup command asks for it.",
        returns: z.object({ migration: z.int(), table: z.string(), avro: z.string(), next: BackupCursor.nullable() }),
      },
      body: z.object({ from: BackupCursor.optional().describe("The last piece's next.") }),
      handle: ({ body }) => operations.backupPiece(body.from),
    }),
    route({
      method: "get",
      path: "/v1/dead-letters",
      doc: {
        id: "listDeadLetters",
        summary: "List the records that could not be handled.",
        returns: z.object({ dead_letters: z.array(DeadLetter) }),
      },
      query: z.object({ limit: integer(1, 1000, 100) }),
      handle: async ({ query }) => ({ dead_letters: await operations.deadLetters(query.limit) }),
    }),
    route({
      method: "post",
      path: "/v1/dead-letters/replay",
      doc: {
        id: "replayDeadLetters",
        summary: "Send the dead letters to their topics again.",
        returns: z.object({ replayed: z.int() }),
      },
      handle: async () => ({ replayed: await operations.replayDeadLetters() }),
    }),
  ].map((each) => ({ ...each, access: "admin" }));
