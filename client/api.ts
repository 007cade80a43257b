// Imports types only, so that it runs wherever there is a fetch.

import type { News, SourceState, SqlResult, Status, Submission, UrlStory } from "../query-api/answers.js";
import type { Explanation, Hit, SearchRequest, SearchResult } from "../query-api/engine/types.js";

export type { Explanation, Hit, News, SourceState, Status, Submission, UrlStory };
export type SearchAnswer = SearchResult & { took_ms: number };
export type SearchOptions = Partial<
  Pick<SearchRequest, "limit" | "offset" | "lang" | "country" | "site" | "sort" | "explain" | "facets" | "verbatim"> &
    Record<"from" | "to", Date | string>
>;

export interface ClientOptions {
  /** The admin token, or the search token. */
  token?: string;
  /** How long one call may take. A minute by default. */
  timeoutMs?: number;
}

/** Freshet refused a call, or something else answered in its place. */
export class FreshetError extends Error {
  override readonly name = "FreshetError";

  constructor(
    message: string,
    readonly status: number,
    /** Given with a 429 or 503. */
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

export class Freshet {
  private readonly base: string;

  constructor(
    url: string | URL = "http://127.0.0.1:8380",
    private readonly options: ClientOptions = {},
  ) {
    this.base = String(url).replace(/\/+$/, "");
  }

  search(q: string, options: SearchOptions = {}): Promise<SearchAnswer> {
    return this.call("GET", "/v1/search", { query: { ...options, q } });
  }

  async suggest(q: string, options: { limit?: number } = {}): Promise<string[]> {
    return (await this.call<{ suggestions: string[] }>("GET", "/v1/suggest", { query: { ...options, q } })).suggestions;
  }

  news(options: { limit?: number } = {}): Promise<News> {
    return this.call("GET", "/v1/news", { query: options });
  }

  /** Resolves once the accepted URLs are durable. */
  submit(urls: string[]): Promise<Submission> {
    return this.call("POST", "/v1/urls", { body: { urls } });
  }

  why(url: string): Promise<UrlStory> {
    return this.call("GET", "/v1/urls", { query: { url } });
  }

  async sources(): Promise<SourceState[]> {
    return (await this.call<{ sources: SourceState[] }>("GET", "/v1/sources")).sources;
  }

  addSource(url: string, options: Partial<Pick<SourceState, "kind" | "trusted">> = {}): Promise<SourceState> {
    return this.call("POST", "/v1/sources", { body: { ...options, url } });
  }

  /** Its pages leave the index too. */
  async removeSource(url: string): Promise<void> {
    await this.call("DELETE", "/v1/sources", { query: { url } });
  }

  status(): Promise<Status> {
    return this.call("GET", "/v1/status");
  }

  sql<Row = SqlResult["rows"][number]>(sql: string): Promise<{ columns: string[]; rows: Row[] }> {
    return this.call("POST", "/v1/sql", { body: { sql } });
  }

  /** Any route that answers in JSON. */
  async call<Answer>(method: string, path: string, sent: { query?: object; body?: unknown } = {}): Promise<Answer> {
    const { token, timeoutMs = 60_000 } = this.options;
    const url = new URL(this.base + path);
    for (const [name, value] of Object.entries(sent.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, value instanceof Date ? value.toISOString() : String(value));
    }
    const body = JSON.stringify(sent.body);
    const reply = await fetch(url, {
      method,
      body,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { "content-type": "application/json" }),
      },
      signal: AbortSignal.timeout(timeoutMs),
    });
    const isJson = reply.headers.get("content-type")?.includes("json");
    const answer = isJson ? await reply.json() : await reply.body?.cancel();
    if (reply.ok && isJson) return answer as Answer;
    const detail = (answer as { detail?: string } | undefined)?.detail;
    const retryAfter = Number(reply.headers.get("retry-after")) || undefined;
    throw new FreshetError(
      detail ?? `${this.base} answered ${reply.status}, and not as Freshet does`,
      reply.status,
      retryAfter,
    );
  }
}
