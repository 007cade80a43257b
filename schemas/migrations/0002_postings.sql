-- Postings, one row a page: a new version replaces all of a page's words at once. The columns are PageTokens' fields.
CREATE TABLE IF NOT EXISTS freshet.page_tokens (
  url String,
  id UInt64 MATERIALIZED xxHash64(url),
  version Int64,
  removed Bool,
  title String,
  language LowCardinality(String),
  country LowCardinality(String),
  publishedAt Int64,
  fileType LowCardinality(String),
  fetchMs UInt32,
  restricted Bool,
  terms String,
  counts Array(UInt32),
  occurrences Array(UInt32),
  text String,
  passages Array(UInt32),
  sectionStarts Array(UInt32),
  sectionTitles Array(String),
  sectionFragments Array(String)
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10,
  index_granularity_bytes = 524288, merge_max_block_size_bytes = 524288, min_parts_to_merge_at_once = 24;

CREATE OR REPLACE VIEW postings AS
SELECT
  term,
  url,
  frequency,
  arrayMap(o -> bitShiftRight(o, 7), own) AS positions,
  arrayMap(o -> ['body', 'body', 'body', 'link', 'heading', 'heading', 'definition', 'description', 'title', 'url', 'boilerplate'][bitAnd(o, 15) + 1], own) AS fields
FROM (SELECT url, terms, counts, occurrences FROM freshet.page_tokens FINAL WHERE NOT removed AND notEmpty(counts))
ARRAY JOIN
  splitByChar('\n', terms) AS term,
  counts AS frequency,
  arraySplit((o, at) -> at, occurrences, arrayFlatten(arrayMap(n -> arrayMap(i -> i = 0, range(n)), counts))) AS own;

CREATE OR REPLACE VIEW dictionary AS
SELECT term, count() AS pages, sum(frequency) AS occurrences FROM postings GROUP BY term;
