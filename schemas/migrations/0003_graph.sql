-- The link matrix, one row a page: a new version replaces all of a page's links at once.
CREATE TABLE IF NOT EXISTS freshet.page_links (
  url String,
  version Int64,
  indexed Bool,
  restricted Bool,
  depth UInt16,
  redirectTo String,
  canonical String,
  targets Array(String),
  anchors Array(String),
  flags Array(UInt8),
  textHash String,
  outlineHash Int32,
  words UInt32,
  sketch Array(Int32),
  textSpam Float64,
  -- Hashed once here, so that no rank pass has to read the targets' text.
  targetIds Array(UInt64) MATERIALIZED arrayMap(target -> xxHash64(target), targets),
  -- The links to other origins that may be followed.
  outward UInt32 MATERIALIZED arrayUniq(arrayFilter(
    (target, flag) -> bitAnd(flag, 1) = 0 AND NOT startsWith(target, left(url, position(url, '/', 9))), targets, flags))
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10,
  index_granularity_bytes = 524288, merge_max_block_size_bytes = 524288, min_parts_to_merge_at_once = 12;

-- What was last published on pages.anchors and ranks.updated.
CREATE TABLE IF NOT EXISTS freshet.page_anchors (
  url String,
  version Int64,
  texts Array(String),
  weights Array(Float64)
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10;

CREATE TABLE IF NOT EXISTS freshet.standings (
  url String,
  version Int64,
  authority Float64,
  trust Float64,
  spam Float64,
  duplicateOf String
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10;

-- The rank pass's exact figures.
CREATE TABLE IF NOT EXISTS freshet.link_ranks (
  url String,
  version Int64,
  -- PageRank before it is scaled to sum to 1; 0 for a URL that is no kept page.
  mass Float64,
  trust Float64,
  spam Float64,
  -- The kept page that a redirect or a duplicate stands for, or ''.
  leadsTo String
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10;

-- Scaled as it is read, in one scan, so that the sum is 1 even half way through a pass.
CREATE OR REPLACE VIEW ranks AS
SELECT url, mass / sum(mass) OVER () AS pagerank, trust, spam
FROM freshet.link_ranks FINAL
WHERE mass > 0;

CREATE OR REPLACE VIEW links AS
SELECT source_url, if(moved.leadsTo = '', linked_url, moved.leadsTo) AS target_url, anchor, linked_url, nofollow
FROM (
  SELECT url AS source_url, linked_url, anchor, toBool(bitAnd(flag, 1)) AS nofollow
  FROM freshet.page_links FINAL
  ARRAY JOIN targets AS linked_url, anchors AS anchor, flags AS flag
  -- The mark starts the words around a link, which are no link of their own.
  WHERE indexed AND NOT startsWith(anchor, char(31)) AND url GLOBAL NOT IN (SELECT url FROM freshet.link_ranks FINAL WHERE leadsTo != '')
) AS link
-- ANY, or the planner may reorder this join, and turn a query's join on target_url into a cross join.
LEFT ANY JOIN (SELECT url, leadsTo FROM freshet.link_ranks FINAL WHERE leadsTo != '') AS moved ON moved.url = link.linked_url;
