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
  textHash String
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10,
  index_granularity_bytes = 1048576, merge_max_block_size_bytes = 1048576;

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
