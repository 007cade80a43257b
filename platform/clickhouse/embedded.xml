<!-- The embedded engine shares a few cores and one address space with the crawl, so it does as little as it can. -->
<clickhouse>
  <mark_cache_size>33554432</mark_cache_size>
  <primary_index_cache_size>67108864</primary_index_cache_size>
  <merge_tree>
    <auto_statistics_types></auto_statistics_types>
    <materialize_statistics_on_merge>0</materialize_statistics_on_merge>
  </merge_tree>
</clickhouse>
