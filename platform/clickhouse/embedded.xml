<!-- The embedded engine shares a few cores and one address space with the crawl, so it does as little as it can. -->
<clickhouse>
  <mark_cache_size>33554432</mark_cache_size>
  <primary_index_cache_size>67108864</primary_index_cache_size>
  <memory_worker_period_ms>1000</memory_worker_period_ms>
  <merge_tree>
    <merge_tree_clear_old_parts_interval_seconds>5</merge_tree_clear_old_parts_interval_seconds>
    <refresh_statistics_interval>0</refresh_statistics_interval>
    <max_compress_block_size>262144</max_compress_block_size>
    <auto_statistics_types></auto_statistics_types>
    <materialize_statistics_on_merge>0</materialize_statistics_on_merge>
  </merge_tree>
</clickhouse>
