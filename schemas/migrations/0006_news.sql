-- What each feed last said of itself.
CREATE TABLE IF NOT EXISTS freshet.feeds (
  url String,
  heardAt Int64,
  sponsors Array(String),
  home String,
  hub String,
  topic String
) ENGINE = ReplacingMergeTree(heardAt) ORDER BY url
SETTINGS old_parts_lifetime = 10;

-- The items that have been dealt with. One that is lost is only announced again.
CREATE TABLE IF NOT EXISTS freshet.feed_items (
  url String CODEC(ZSTD(1)),
  feed LowCardinality(String),
  heardAt Int64,
  edition String,
  publishedAt Int64,
  updatedAt Int64
) ENGINE = ReplacingMergeTree(heardAt) ORDER BY (url, feed)
SETTINGS old_parts_lifetime = 10, index_granularity = 1024;

-- What news.realtime has carried, from which a query node fills its queue when it starts.
CREATE TABLE IF NOT EXISTS freshet.stories (
  url String,
  state LowCardinality(String),
  version Int64,
  title String,
  summary String,
  words Array(String),
  source LowCardinality(String),
  publishedAt Int64,
  wasNews Bool,
  restricted Bool
) ENGINE = ReplacingMergeTree(version) ORDER BY (url, state = 'listed')
TTL toDateTime(intDiv(version, 1000)) + INTERVAL 30 DAY
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10;

CREATE TABLE IF NOT EXISTS freshet.subscriptions (
  url String,
  hub String,
  topic String,
  id String,
  secret String,
  unanswered UInt32,
  dueAt Int64,
  version Int64
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE OR REPLACE VIEW news AS
SELECT
  s.url AS url,
  p.title AS title,
  s.source AS source,
  ifNull(p.published_at, fromUnixTimestamp64Milli(s.at, 'UTC')) AS published_at,
  s.summary AS summary,
  CAST(s.hidden OR p.restricted, 'Bool') AS restricted
FROM (
  SELECT url, toString(min(source)) AS source, min(publishedAt) AS at, max(restricted) AS hidden,
    argMax(summary, (summary != '', state = 'listed')) AS summary
  FROM freshet.stories FINAL
  GROUP BY url HAVING max(wasNews) AND countIf(state = 'withdrawn') = 0
) AS s
JOIN (SELECT * FROM pages WHERE url IN (SELECT url FROM freshet.stories)) AS p ON p.url = s.url;
