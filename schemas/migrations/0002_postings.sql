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
  occurrences String CODEC(NONE),
  text String,
  passages Array(UInt32),
  sectionStarts Array(UInt32),
  sectionTitles Array(String),
  sectionFragments Array(String)
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10,
  index_granularity_bytes = 524288, merge_max_block_size_bytes = 524288, min_parts_to_merge_at_once = 24;

-- The pattern cuts the occurrences apart: one with flags, in its two lengths, or else one without.
CREATE OR REPLACE VIEW postings AS
SELECT
  term,
  url,
  frequency,
  arrayCumSum(arrayMap(o -> bitShiftRight(arraySum(
    at -> bitShiftLeft(bitAnd(bitShiftRight(reinterpretAsUInt64(o), 8 * at), 127), 7 * at),
    range(length(o) - bitAnd(reinterpretAsUInt8(o), 1))), 1), own)) AS positions,
  arrayMap(o -> ['body', 'body', 'body', 'link', 'heading', 'heading', 'definition', 'description', 'title', 'url', 'boilerplate'][
    bitAnd(reinterpretAsUInt8(o), 1) * bitAnd(reinterpretAsUInt8(right(o, 1)), 15) + 1], own) AS fields
FROM (SELECT url, terms, counts, occurrences FROM freshet.page_tokens FINAL WHERE NOT removed AND notEmpty(counts))
ARRAY JOIN
  splitByChar('\n', terms) AS term,
  counts AS frequency,
  arraySplit(
    (o, at) -> at,
    arrayMap(o -> unhex(o), extractAll(hex(occurrences), '[0-7][13579BDF]..|[89A-F][13579BDF](?:[89A-F].)*[0-7]...|(?:[89A-F].)*[0-7].')),
    arrayFlatten(arrayMap(n -> arrayMap(i -> i = 0, range(n)), counts))) AS own;

CREATE OR REPLACE VIEW dictionary AS
SELECT term, count() AS pages, sum(frequency) AS occurrences FROM postings GROUP BY term;
