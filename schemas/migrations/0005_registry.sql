-- Schemas that other people's producers have added to Freshet's own registry.
CREATE TABLE IF NOT EXISTS freshet.registered_schemas (
  topic String,
  id UInt32,
  schema String,
  addedAt Int64
) ENGINE = ReplacingMergeTree ORDER BY (topic, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
