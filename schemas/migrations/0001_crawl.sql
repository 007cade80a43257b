-- Times are milliseconds since 1970, with 0 for never. Columns are named as the fields of the Avro records are.

CREATE TABLE IF NOT EXISTS freshet.sources (
  url String,
  kind LowCardinality(String),
  landing String,
  scope String,
  privateOrigin String,
  trusted Bool,
  rulesHash String,
  addedAt Int64,
  version Int64,
  removed Bool
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- What the scheduler reads. Several stages write to it blindly, and the order of their writes makes no difference.
CREATE TABLE IF NOT EXISTS freshet.known_urls (
  host LowCardinality(String),
  url String CODEC(ZSTD(1)),
  -- Four times when the kind was settled, or 0 if it is only supposed, plus the kind.
  kindClaim SimpleAggregateFunction(max, Int64),
  kind UInt8 ALIAS kindClaim % 4,
  depth SimpleAggregateFunction(min, UInt16) DEFAULT 65535,
  hops SimpleAggregateFunction(min, UInt8) DEFAULT 255,
  sameness SimpleAggregateFunction(min, UInt16) DEFAULT 65535,
  sponsors SimpleAggregateFunction(groupUniqArrayArray, Array(String)),
  refusal SimpleAggregateFunction(max, String),
  importance SimpleAggregateFunction(anyLast, Nullable(Float32)),
  foundOn SimpleAggregateFunction(max, String) CODEC(ZSTD(1)),
  wantedAt SimpleAggregateFunction(max, Int64),
  submittedAt SimpleAggregateFunction(max, Int64),
  announcedAt SimpleAggregateFunction(max, Int64),
  leasedAt SimpleAggregateFunction(max, Int64),
  -- A bit for each kind that it has been leased as, and bit 3 for a lease with a feed's dates.
  leasedAs SimpleAggregateFunction(groupBitOr, UInt8),
  publishedAt SimpleAggregateFunction(min, Nullable(Int64)),
  updatedAt SimpleAggregateFunction(min, Nullable(Int64)),
  visitedDated SimpleAggregateFunction(max, UInt8),
  visitedKind SimpleAggregateFunction(max, UInt8),
  visitedDepth SimpleAggregateFunction(min, UInt16) DEFAULT 65535,
  -- The visit's version, its time and 22 bits of seconds to wait, in one number so that the maximum is the latest's.
  -- The version only rises, so it is ahead of the time after the clock has been set back.
  lastVisit SimpleAggregateFunction(max, UInt128),
  visitedAt Int64 ALIAS toInt64(bitShiftRight(lastVisit, 64)),
  clockedAt Int64 ALIAS bitShiftRight(toUInt64(lastVisit), 22),
  waitMs Int64 ALIAS bitAnd(toUInt64(lastVisit), 0x3FFFFF) * 1000,
  nextVisitAt Int64 ALIAS if(waitMs = 0, 0, clockedAt + waitMs)
) ENGINE = AggregatingMergeTree ORDER BY (host, url)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10;

CREATE TABLE IF NOT EXISTS freshet.visits (
  host LowCardinality(String),
  url String CODEC(ZSTD(1)),
  visitedAt Int64,
  kind Enum8('page' = 0, 'sitemap' = 1, 'feed' = 2),
  depth UInt16,
  status LowCardinality(String),
  reason String,
  crawledAt Int64,
  httpStatus UInt16,
  fetchMs UInt32,
  robots LowCardinality(String),
  redirectTo String,
  checksum String,
  textHash String,
  etag String,
  lastModified String,
  language LowCardinality(String),
  country LowCardinality(String),
  changedAt Int64,
  isDated Bool,
  failures UInt32,
  failuresBefore UInt32,
  intervalSeconds UInt32,
  waitSeconds UInt32
) ENGINE = ReplacingMergeTree(visitedAt) ORDER BY (host, url)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10;

CREATE MATERIALIZED VIEW IF NOT EXISTS freshet.visits_to_known_urls TO freshet.known_urls AS
SELECT host, url, toUInt8(kind) AS visitedKind, depth AS visitedDepth, toUInt8(isDated) AS visitedDated,
  bitShiftLeft(toUInt128(visitedAt), 64)
    + bitShiftLeft(toUInt64(least(visitedAt, toUnixTimestamp64Milli(now64(3)))), 22)
    + least(waitSeconds, 0x3FFFFF) AS lastVisit
FROM freshet.visits;

-- The latest content of every fetched page, from which postings and links can be made again.
CREATE TABLE IF NOT EXISTS freshet.repository (
  url String,
  version Int64,
  fetchedAt Int64,
  outcome LowCardinality(String),
  depth UInt16,
  httpStatus UInt16,
  fetchMs UInt32,
  address String,
  contentType LowCardinality(String),
  contentLanguage LowCardinality(String),
  robotsHeader String,
  etag String,
  lastModified String,
  restricted Bool,
  location String,
  publishedAt Int64,
  links Array(String),
  updatedAt Int64,
  checksum String,
  -- Already compressed.
  body String CODEC(NONE)
) ENGINE = ReplacingMergeTree(version) ORDER BY url
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 10,
  index_granularity_bytes = 524288, merge_max_block_size_bytes = 524288, min_parts_to_merge_at_once = 32;

-- Single numbers that only rise.
CREATE TABLE IF NOT EXISTS freshet.marks (
  name String,
  value Int64
) ENGINE = ReplacingMergeTree(value) ORDER BY name;

CREATE TABLE IF NOT EXISTS freshet.dead_letters (
  topic String,
  stage String,
  reason String,
  at Int64,
  key String,
  value64 String,
  replayed Bool
) ENGINE = ReplacingMergeTree(replayed) ORDER BY (at, topic, xxHash64(value64))
TTL toDateTime(intDiv(at, 1000)) + INTERVAL 30 DAY
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS freshet.searches (
  at Int64,
  query String,
  total UInt32,
  tookMs Float64,
  privileged Bool
) ENGINE = ReplacingMergeTree ORDER BY (at, query, tookMs)
TTL toDateTime(intDiv(at, 1000)) + INTERVAL 30 DAY
SETTINGS old_parts_lifetime = 10;
