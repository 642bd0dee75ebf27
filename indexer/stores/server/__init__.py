"""The store on Elasticsearch or OpenSearch. `store.open_server_store` opens it.

- `indexes` makes and recognises our indexes, and `spare_index` switches them in a migration.
- `mapping` lays out a document, and `writer` sends it.
- `multi_search` runs requests, which `query_dsl` translates.
- `companion` is the index that holds the log, the shelf and the lease.
"""
