-- Every known URL with whether it is due and how much it matters. The scheduler and the schedule view both read this.
CREATE OR REPLACE VIEW freshet.frontier AS
WITH toUnixTimestamp64Milli(now64(3)) AS now
SELECT
  host, url, kind, depth, hops, sameness, sponsors, refusal, wantedAt, leasedAt, visitedAt, nextVisitAt, visitedDepth,
  clockedAt, now,
  CAST((ifNull(publishedAt, 0), ifNull(updatedAt, 0)), 'Tuple(publishedAt Int64, updatedAt Int64)') AS dates,
  -- A page that was read before its feed gave it a date is read again.
  (publishedAt IS NOT NULL OR updatedAt IS NOT NULL) AND NOT visitedDated AS lacksDates,
  bitTest(leasedAs, kind) AND (bitTest(leasedAs, 3) OR NOT lacksDates) AS leaseFits,
  wantedAt > visitedAt OR (kind > visitedKind AND wantedAt > 0) OR lacksDates AS wanted,
  -- A visit that lies ahead was made by a clock that has since been set back.
  wanted OR (nextVisitAt > 0 AND (nextVisitAt <= now OR clockedAt > now + 60000)) AS due,
  multiIf(announcedAt > visitedAt OR kind = 2, 3, submittedAt > visitedAt, 2, visitedAt = 0, 1, 0) AS lane,
  (1 + ifNull(importance, 1 / (1 + depth)))
    * if(host IN (SELECT extract(landing, '//(\\[.*?]|[^/:]+)') FROM freshet.sources FINAL WHERE trusted AND NOT removed), 2, 1) AS weight,
  -- In its own intervals: -1 just after a visit, 0 when due. A URL that is waiting for its first visit counts as 1.
  if(wanted, 1, least(10, greatest(-1, (now - nextVisitAt) / greatest(1, waitMs)))) AS overdue,
  if(due, if(lane >= 2, lane * 1000, 0) + weight * (1 + overdue), overdue / weight) AS priority
FROM freshet.known_urls FINAL;

CREATE OR REPLACE VIEW schedule AS
SELECT
  url, host, priority,
  CAST(due, 'Bool') AS is_due,
  ['recrawl', 'discovered', 'submitted', 'news'][lane + 1] AS queue,
  if(wanted, NULL, fromUnixTimestamp64Milli(nextVisitAt, 'UTC')) AS due_at
FROM freshet.frontier
WHERE due OR nextVisitAt > 0
ORDER BY priority DESC, url;

CREATE OR REPLACE VIEW pages AS
SELECT
  url,
  -- Not domain(), which knows neither a name without a dot nor an IPv6 address.
  extract(url, '//(\\[.*?]|[^/:]+)') AS host,
  title,
  nullIf(toString(t.language), '') AS language,
  nullIf(toString(t.country), '') AS country,
  fromUnixTimestamp64Milli(nullIf(publishedAt, 0), 'UTC') AS published_at,
  toString(fileType) AS file_type,
  restricted
FROM freshet.page_tokens AS t FINAL
WHERE NOT removed AND url NOT IN (SELECT url FROM freshet.standings FINAL WHERE duplicateOf != '');

CREATE OR REPLACE VIEW searches AS
SELECT fromUnixTimestamp64Milli(s.at, 'UTC') AS at, query, total, tookMs AS took_ms
FROM freshet.searches AS s FINAL
WHERE s.at > (toUnixTimestamp(now()) - 30 * 86400) * 1000;

-- Sitemaps and feeds are here too; crawl_list leaves them out.
CREATE OR REPLACE VIEW freshet.url_states AS
SELECT
  k.url AS url,
  toString(k.host) AS host,
  -- On shards, the table's alias of this name would clash with it.
  ['page', 'sitemap', 'feed'][k.kindClaim % 4 + 1] AS kind,
  multiIf(
    v.visitedAt = 0, if(k.wantedAt > 0, 'queued', 'excluded'),
    v.status = 'indexed' AND s.duplicateOf != '', 'duplicate',
    toString(v.status)
  ) AS status,
  multiIf(
    v.visitedAt = 0, if(k.wantedAt > 0, 'It is waiting for its turn to be fetched.', k.refusal),
    status = 'duplicate', concat('It says the same as ', s.duplicateOf, ', which is the copy that is kept.'),
    v.reason
  ) AS reason,
  fromUnixTimestamp64Milli(nullIf(v.crawledAt, 0), 'UTC') AS last_crawled_at,
  fromUnixTimestamp64Milli(nullIf(k.nextVisitAt, 0), 'UTC') AS next_crawl_at,
  fromUnixTimestamp64Milli(nullIf(v.changedAt, 0), 'UTC') AS last_changed_at,
  if(v.crawledAt = 0, NULL, v.fetchMs) AS fetch_ms,
  nullIf(v.httpStatus, 0) AS http_status,
  if(v.visitedAt = 0, 'unknown', toString(v.robots)) AS robots,
  nullIf(v.checksum, '') AS checksum,
  if(v.status = 'indexed' AND kind = 'page', if(s.url = '', 1, s.authority), NULL) AS rank,
  nullIf(toString(v.language), '') AS language,
  nullIf(toString(v.country), '') AS country,
  v.failures AS failures,
  nullIf(k.depth, 65535) AS depth,
  nullIf(toString(k.foundOn), '') AS found_on,
  nullIf(v.redirectTo, '') AS redirects_to,
  if(status = 'duplicate', s.duplicateOf, NULL) AS duplicate_of
FROM freshet.known_urls AS k FINAL
LEFT JOIN freshet.visits AS v FINAL ON v.url = k.url
LEFT JOIN freshet.standings AS s FINAL ON s.url = k.url;

CREATE OR REPLACE VIEW crawl_list AS
SELECT * EXCEPT (kind) FROM freshet.url_states WHERE kind = 'page';
